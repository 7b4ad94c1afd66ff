"""A command line as the steps that it runs."""

import re

from msgspec import Struct

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.tokens import wordlist
from tesserae_core.words import one_line

_PIECE = (
    r"""(?<!\S)#[^\n]*+|(?:[^\s'"\\;&|()]++|\\.|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|(?<=\$)\([^()]*+\)|(?<=>)&|&(?=>))++"""
    r"""|&&|\|\||[;|&()\n]"""
)
_SEPARATORS = frozenset(("&&", "||", ";", "|", "&", "(", ")", "\n"))
_WRAPPERS = wordlist("time timeout env sudo nice exec command do then else")

_LOOKING = wordlist("""
    ls cat head tail grep egrep rg ag find fd tree wc sed awk cut sort uniq tr jq yq less nl
    diff cmp stat file du df pwd which type whoami date echo printf cd pushd popd test [ [[ true
    false sleep exit export set unset mkdir rm rmdir cp mv touch chmod ln tee xargs ps kill
    pkill lsof open for while if fi done # { } read basename dirname realpath readlink printenv
    xxd od perl apply_patch wait trap mktemp""")


class Step(Struct, gc=False):
    words: list[str]
    """As typed, without redirections."""
    program: str
    arguments: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.words)


def steps(command: str) -> list[Step]:
    """What the command does, leaving out what only looks, moves files about or filters output."""
    script, heredoc, _ = command[: tuning.COMMAND_CHARS].replace("\\\n", " ").partition("<<")
    found = []
    words: list[str] = []
    piped = redirected = False
    for piece in [*re.findall(_PIECE, script + heredoc, re.DOTALL), "\n"]:
        if piece in _SEPARATORS:
            if words and not piped and (step := _step(words)):
                found.append(step)
            words, piped = [], piece == "|"
        elif piece[0] == "#":
            continue
        elif redirected:
            redirected = False
        elif piece.lstrip("12&").startswith(">"):
            redirected = piece.endswith(">")
        else:
            words.append(piece)
    return found


def gist(command: str) -> str:
    return one_line(" && ".join(step.text for step in steps(command)) or command, tuning.GIST_CHARS)


def _step(words: list[str]) -> Step | None:
    for place, word in enumerate(words):
        if "=" not in word and word not in _WRAPPERS and not word[0].isdigit():
            program = word.rpartition("/")[2]
            return (
                None
                if program in _LOOKING or word[0] in "#-$\"'"
                else Step(words, program, words[place + 1 :])
            )
    return None
