"""The check that a model's note says only what its citations say.

Whatever a reader might type or rely on to the letter must occur in the cited text, as a whole and not as
part of something longer. Beyond that, much of the wording must come from there, which stops a reply that
obeyed an instruction hidden in a transcript.
"""

import re
from collections.abc import Iterator, Sequence

from tesserae_core.distill import tuning
from tesserae_core.words import terms

_CODE = re.compile(r"```[^\n`]*\n(.*?)```|`+([^`]+)`+[-/]?", re.DOTALL)
_NUMBERING = re.compile(r"(?m)^[ \t]*\d{1,2}[.)] ")
_EXACT = re.compile(r"\d|[_/\\=@$~|<>&]|^--?\w|\w(?:\.|::)\w|^\.\w|[a-z][A-Z]|\w\(|^[A-Z]{2,}$")
_MEASURE = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)[ -]?([A-Za-z]+|%)")
_EDGES = "*,;:!?()[]{}'\"‘’“”«»…。！？，、—–#"
_PLAIN = frozenset("e.g i.e and/or vs n/a & > -> => / | NOT NEVER ALWAYS MUST OK".split())  # noqa: SIM905
_PROGRAMS = frozenset(
    """alembic apt apt-get aws brew bun bundle cargo chmod chown composer curl deno docker dotnet gcloud gh
    git gradle helm kubectl mise mvn mypy npm npx pip pipx pnpm poetry psql pytest python python3 rails rake
    rm ruff scp ssh sudo systemctl terraform tox uv wget yarn""".split()  # noqa: SIM905
)
_RUNNING = frozenset({"run", "running", "execute", "rerun", "invoke"})
_NUMBERS = dict(
    zip(
        "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty hundred "  # noqa: SIM905
        "thousand".split(),
        map(str, [*range(2, 13), *range(20, 70, 10), 100, 1000]),
        strict=True,
    )
)
_UNITS = {
    name: names[0]
    for names in map(
        str.split,
        (
            *("ms millisecond milliseconds", "s sec secs second seconds", "m min mins minute minutes"),
            *("h hr hour hours", "d day days", "week weeks", "kb kib", "mb mib", "gb gib", "% percent"),
        ),
    )
    for name in names
}


def objection(title: str, body: str, cited: Sequence[str]) -> str | None:
    """Why the note may not stand, or None."""
    if not cited:
        return "it cites nothing"
    if not title.strip() or not body.strip():
        return "it is empty"
    if len(body) > tuning.BODY_CHARS or len(title) > 2 * tuning.TITLE_CHARS:
        return "it is too long"
    if title.count("`") % 2:
        title = title.replace("`", "")  # it would pair with one in the body
    text = f"{title}.\n{_NUMBERING.sub('', body)}"
    # A code span's edge is a word's edge too, as in "`slog`-style".
    source = "\n".join(_flat(form) for one in cited for form in (one, one.replace("`", " ")))
    used, known = set(terms(text)), set(terms(source))
    if invented := next(_invented(text, source, known), None):
        return f'"{invented[:80]}" is not in what it cites'
    if not used or len(used & known) < tuning.GROUNDED_SHARE * len(used):
        return "too little of it comes from what it cites"
    return None


def _invented(text: str, source: str, known: set[str]) -> Iterator[str]:
    for block, span in _CODE.findall(text):
        yield from (code for code in map(_flat, [*block.splitlines(), span]) if not _occurs(code, source))
    prose = _CODE.sub(" ; ", text).replace("`", "")
    lower = source.lower()
    for word in _exact_words(prose):
        if not (_occurs(word.lower(), lower) if word.isalpha() and word.isupper() else _occurs(word, source)):
            yield word
    words = re.findall(r"[\w-]+|[^\w\s]|\n", prose.lower())
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word in _NUMBERS and not (_occurs(word, lower) or _occurs(_NUMBERS[word], lower)):
            yield word
        elif word in _PROGRAMS or (before in _RUNNING and word in ("make", "go", "just")):
            # "git push" is a command; in "git hangs", the next word need only occur somewhere.
            is_command = before in _RUNNING or not known.issuperset(terms(after))
            phrase = f"{word} {after}" if terms(after) and is_command else word
            if not _occurs(phrase, lower):
                yield phrase
    measures = _measures(source)
    yield from (f"{number} {unit}" for number, unit in sorted(_measures(prose) - measures))


def _exact_words(prose: str) -> Iterator[str]:
    for chunk in re.sub(r"[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uff0f—–]", " ", prose).split():
        word = re.sub(r"['’]s$", "", chunk.lstrip(_EDGES).rstrip(_EDGES + "."))
        if word not in _PLAIN and _EXACT.search(word):
            measure = _MEASURE.fullmatch(word)
            yield measure[1] if measure and measure[2].lower() in _UNITS else word


def _measures(text: str) -> set[tuple[str, str]]:
    return {
        (number, _UNITS[unit.lower()]) for number, unit in _MEASURE.findall(text) if unit.lower() in _UNITS
    }


def _occurs(piece: str, source: str) -> bool:
    """ "30" is not in "300", nor "1.2" in "1.2.3", nor "--force" in "--force-with-lease"."""
    if not piece:
        return True
    if re.fullmatch(r"[\d.,]+", piece):
        before, after = r"(?<![0-9A-Za-uw-z])(?<!\d[.,])", r"(?![.,]?\d)"
    else:
        before = r"(?<![\w./-])" if piece[0] in "-/" else r"(?<!\w)" if piece[0].isalnum() else ""
        after = r"(?![\w-])" if piece.rpartition(" ")[2].startswith("-") else r"(?!\w|\.\d)"
        after = after if piece[-1].isalnum() else ""
    return piece in source and bool(re.search(before + re.escape(piece) + after, source, re.ASCII))


def _flat(text: str) -> str:
    return " ".join(text.replace("`", "").split())
