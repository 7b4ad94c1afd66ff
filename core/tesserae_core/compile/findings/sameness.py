"""When two findings say the same."""

import re
from hashlib import blake2b

from tesserae_core.compile.findings import grammar
from tesserae_core.compile.findings.tokens import PAUSE, STOP, stems, tokens, without_prompt, wordlist
from tesserae_core.compile.model import Kind

_ROLES = {
    **{word: word for word in grammar.RELATIONS | wordlist("from into because or")},
    **dict.fromkeys(grammar.NEGATIONS | {"instead", "rather"}, "not"),
}
_EMPTY = grammar.POLITENESS | wordlist("use using now longer anymore")
_KEPT = wordlist("on off once more most some both same out only all")


def fingerprint(kind: Kind, text: str) -> int:
    """A signed 64-bit number, equal for findings that say the same.

    Word order is free, except where it carries the meaning: "not", "before" and their like stay
    bound to the word that they govern, and values keep their order.
    """
    if kind == "rule":
        text = re.sub(r"(?i)\b(?:from now on|(?:going|moving) forward)\b", "", without_prompt(text))
    said = text.split() if kind == "command" else _meaning(text) or text.split()
    digest = blake2b("\0".join([kind, *said]).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _meaning(text: str) -> list[str]:
    words: set[str] = set()
    values: list[str] = []
    role = ""
    for token in tokens(text):
        word = token.word
        if token is PAUSE or token is STOP:
            words.add(role)
            role = ""
        elif token.literal:
            if role:
                words.add(f"{role} {word}")
            else:
                values.append(word)
            role = ""
        elif word in _ROLES:
            role = role if role == "not" and word == "than" else f"{role} {_ROLES[word]}".lstrip()
        elif word not in _EMPTY:
            for stem in [word] if word in _KEPT else stems(token):
                words.add(f"{role} {stem}" if role else stem)
                role = ""
    return sorted((words | {role}) - {""}) + values
