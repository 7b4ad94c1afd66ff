"""The commands that build, test, check and run the project."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.cues import plain_words
from tesserae_core.compile.findings.quotable import is_one_off
from tesserae_core.compile.findings.shell import Step
from tesserae_core.compile.findings.titles import shorten
from tesserae_core.compile.findings.tokens import wordlist
from tesserae_core.compile.model import Excerpt
from tesserae_core.transcripts.model import Turn

_PURPOSES = {
    word: purpose
    for purpose, words in {
        "Test": "test tests pytest unittest jest vitest mocha rspec phpunit tox nox ctest playwright",
        "Benchmark": "bench benchmark",
        "Lint": "lint ruff eslint flake8 pylint clippy vet rubocop shellcheck biome check verify validate",
        "Check types": "mypy pyright tsc typecheck ty",
        "Format": "fmt format gofmt prettier black isort rustfmt",
        "Build": "build compile cmake ninja xcodebuild generate codegen",
        "Set up": "install sync tidy bootstrap setup migrate seed",
        "Release": "deploy release publish goreleaser",
    }.items()
    for word in words.split()
}
_RUNNERS = wordlist("""
    make just task mise rake npm pnpm yarn bun npx bunx deno uv uvx poetry pdm hatch go cargo
    mvn mvnw gradle gradlew dotnet swift mix bundle composer bazel docker docker-compose act
    terraform helm alembic flutter pre-commit nix zig sbt stack cabal""")
_INTERPRETERS = wordlist("python python3 node ruby php bash sh zsh")
_ASKING = wordlist("""
    --help -h help --version version doc list ls env show view info ps logs images why outdated
    tree -l init get add remove uninstall""")
_SOURCES = (".go", ".py", ".ts", ".tsx", ".js", ".rs", ".rb", ".java")
_PASSING = ("/tmp", "$", "<<", "\n", "/var/folders")


class Call(Struct, gc=False):
    """A command whose outcome is known."""

    place: int
    turn: Turn
    steps: list[Step]
    result: Turn


def command_findings(calls: Iterable[Call]) -> list[Excerpt]:
    found: dict[str, Excerpt] = {}
    variants: Counter[tuple[str, ...]] = Counter()
    for call in calls:
        if call.result.failed or re.search(r"\bcd \S*(?:/tmp|\$)", call.turn.text[: tuning.COMMAND_CHARS]):
            continue
        useful = [(step, purpose) for step in call.steps if (purpose := purpose_of(step))]
        if not useful:
            continue
        text = _as_typed(call, [step for step, _ in useful])
        if known := found.get(text):
            known.weight = min(known.weight + tuning.COMMAND_REPEATED, tuning.BEST_COMMAND)
            continue
        step, purpose = useful[-1]
        if any(word.endswith(_SOURCES) for word in step.arguments[2:]) and purpose in ("Format", "Lint"):
            continue
        narrow = any(_is_narrow(step) for step, _ in useful)
        family = (
            step.program,
            *step.arguments[:1],
            purpose,
            *(word for word in step.arguments if word.startswith("--")),
        )
        variants[family] += narrow
        if len(text) <= tuning.STATEMENT_CHARS // 2 and (not narrow or variants[family] == 1):
            weight = tuning.NARROW_COMMAND if narrow else tuning.COMMAND
            weight *= tuning.FLAWED if is_one_off(text) else 1
            title = shorten(f"{purpose}: {text}")
            found[text] = Excerpt("command", title, text, [call.turn.id], 0, len(call.turn.text), weight)
    return list(found.values())


def purpose_of(step: Step) -> str:
    """What a step is for, or nothing if it is of no use another day."""
    text, program, arguments = step.text, step.program, step.arguments
    if (
        program in ("git", "gh")
        or any(mark in text for mark in _PASSING)
        or not _ASKING.isdisjoint(arguments[:2])
    ):
        return ""
    if "--help" in arguments or (
        program in _INTERPRETERS and (not arguments or arguments[0] in ("-c", "-e", "-"))
    ):
        return ""
    launches = program in _RUNNERS or program in _INTERPRETERS
    for word in plain_words(" ".join([program, *arguments[: 3 if launches else 1]]).replace("_", " ")):
        if word in _PURPOSES and program not in ("curl", "wget"):
            return _PURPOSES[word]
    script = step.words[-len(arguments) - 1].startswith(("./", "bin/", "scripts/"))
    return "Run" if script or launches else ""


def _as_typed(call: Call, useful: list[Step]) -> str:
    """With the steps before that make it work: entering a folder of the project or an environment."""
    first, chained, _ = call.turn.text.partition(" && ")
    enters = chained and first.startswith("cd ") and first[3:4].isalpha()
    activations = [step.text for step in call.steps if step.program in ("source", ".")]
    return " && ".join([*([first] if enters else []), *activations, *(step.text for step in useful)])


def _is_narrow(step: Step) -> bool:
    """Aimed at the files or tests of the moment."""
    return any(
        word in ("-run", "-k", "-t", "--filter", "--grep")
        or ("/" in word and word != "./...")
        or "::" in word
        for word in step.arguments[1:] or step.arguments
    )
