"""Rules, corrections and choices in what the user typed."""

import re
from collections.abc import Iterator

from tesserae_core.compile.findings import cues, shell, tuning
from tesserae_core.compile.findings.blocks import blocks
from tesserae_core.compile.findings.directives import classify
from tesserae_core.compile.findings.titles import title_of
from tesserae_core.compile.findings.tokens import REPLYING, sentences
from tesserae_core.compile.model import Excerpt
from tesserae_core.transcripts.model import Turn
from tesserae_core.words import one_line

_POINTS_BACK = (
    r"(?i)\W*+(?:\w++\W++){1,4}?(?:them|it|that way)\b|[^`'\"]*(?:'[a-z]\b[^`'\"]*)?\bto \w+ (?:them|their)\b"
)
_EXPLAINS = (
    r"(?i)(?:because|otherwise|since|it|they|that's|that (?:way|breaks|is)|this (?:is|keeps|avoids"
    r"|breaks)|parce|sinon|car)\b"
    r"|.{0,80}(?:거든요?|[아어해]서요?|때문\w*|니까요?)\W*$"
)
_CORRECTS = (
    r"(?i)^\W*(?:no|nope|non|wrong|actually|stop)\b|\b(?:not|don'?t|instead|rather|use|wrong|should)\b"
)
_SLASH_COMMAND = r"/[\w:-]+(?:\s|$)"
_SUGGESTS = r"(?i)\W*(?:why (?:don'?t|not)|how about|what about|try)\b"
_GO_AHEAD = (
    r"(?i)(?:(?:ok(?:ay)?|yes|yeah|sure|and|also|let's do (?:that|it)|go ahead|keep going)[,.]? )+(?=\w)"
)
_ERRAND = r"(?i)(?:let's |and )?(?:(?!(?:before|after|when|if|for|in|on) )\w+ the \w|keep going|yes$|ok$)"
_VALUE = r"""(?:'[^' ]+'|`[^`]+`|"[^" ]+")"""
_SECOND_VALUE = rf"(?P<mark> \w+ ){_VALUE}(?P<joint>,? and )(?P<subject>(?:\w+ ){{1,5}}?\w+)(?P=mark){_VALUE}"
_SECOND_DEMAND = rf"{_VALUE}(?P<joint>,? and )(?P<subject>always|never) "
_FIRST_VERB = r"(?i)(?P<scope>.*)\b(?:start|begin|end|prefix|suffix|put|keep|set|store|use)(?:ing)? "


def user_findings(turn: Turn) -> list[Excerpt]:
    found: list[Excerpt] = []
    text = turn.text
    # What a slash command is given holds for that run, unless it says otherwise.
    command = re.match(_SLASH_COMMAND, text)
    for spans in _typed(text):
        for number, (start, end) in enumerate(spans):
            before = text[slice(*spans[number - 1])] if number else ""
            verdict = classify(text[start:end], before) if end - start <= tuning.STATEMENT_CHARS else None
            if not verdict:
                continue
            kind, weight = verdict
            start = max(start, command.end()) if command else start
            start = _past_errands(text, start, end) if weight == tuning.HABIT else start
            title = title_of(text[_past_filler(text, start, end) : end])
            leans = _leans(text[start:end]) or (kind != "rule" and " it " in text[start:end][:40])
            if number and leans and end - spans[number - 1][0] <= tuning.STATEMENT_CHARS:
                start = spans[number - 1][0]
                if found and found[-1].end > start:
                    start, weight = found[-1].start, max(weight, found.pop().weight)
            following = spans[number + 1] if number + 1 < len(spans) else None
            if following and re.match(_EXPLAINS, text[following[0] : following[1]]):
                end = following[1] if following[1] - start <= tuning.STATEMENT_CHARS else end
            start = _past_filler(text, start, end)
            if command and kind == "rule" and weight < tuning.LASTING_RULE:
                kind, weight = "decision", tuning.WISH
            if kind in ("rule", "conclusion") or _says_enough(text[start:end]):
                found += _demands(Excerpt(kind, title, text[start:end], [turn.id], start, end, weight))
    return [excerpt for excerpt in found if len(excerpt.text) <= tuning.LONGEST]


def correction_findings(turn: Turn, stopped: str) -> list[Excerpt]:
    """What the user said on refusing a call or interrupting the agent: a correction in any language."""
    if stated := [found for found in user_findings(turn) if found.weight > tuning.CORRECTION]:
        return stated
    said = turn.text.strip()
    words = cues.plain_words(said[: tuning.STATEMENT_CHARS])
    english = cues.cues_in(said, words) & cues.ENGLISH
    corrects = re.search(_CORRECTS, said[: tuning.STATEMENT_CHARS]) or (
        not english and len(said.encode(errors="replace")) > 20
    )
    if not corrects or len(words) < 2 or len(said) > tuning.STATEMENT_CHARS or said.endswith("?"):
        return user_findings(turn)
    if re.match(_SLASH_COMMAND, said):
        return user_findings(turn)
    said = said[_past_filler(said, 0, len(said)) :]
    refused = shell.gist(stopped)
    text = f"{said} (refused: `{refused}`)" if refused else said
    if re.match(_SUGGESTS, said):
        return [Excerpt("decision", title_of(said), text, [turn.id], 0, len(turn.text), tuning.SUGGESTION)]
    return [Excerpt("rule", title_of(said), text, [turn.id], 0, len(turn.text), tuning.CORRECTION)]


def with_prompt(found: Excerpt, prompt: Turn | None) -> Excerpt:
    """Say what a rule was a reply to: a command, or the last sentence that was said."""
    if prompt and found.kind == "rule" and "(refused: " not in found.text:
        said = prompt.text[-tuning.STATEMENT_CHARS :].strip()
        if prompt.kind == "command":
            found.text += f"{REPLYING}`{shell.gist(prompt.text)}`)"
        elif said:
            start, end = list(sentences(said, 0, len(said)))[-1]
            found.text += f"{REPLYING}“{one_line(said[start:end], tuning.GIST_CHARS).rstrip(':')}”)"
    return found


def answer_findings(turn: Turn) -> list[Excerpt]:
    question, _, answer = turn.text.strip().partition("\n")
    if not answer.strip():
        return []
    text = f"{one_line(question, tuning.STATEMENT_CHARS)}\n{one_line(answer, tuning.STATEMENT_CHARS)}"
    title = title_of(answer if answer.count(" ") >= 2 else f"{one_line(question, 56).rstrip('?')} → {answer}")
    return [Excerpt("decision", title, text, [turn.id], 0, len(turn.text), tuning.ANSWERED)]


def _typed(text: str) -> Iterator[list[tuple[int, int]]]:
    """The sentences of each block that the user wrote. In a long message the middle was pasted."""
    said = blocks(text[: tuning.MESSAGE_CHARS])
    headings = [block for block in said if block.form == "heading"]
    if len(text) > tuning.TYPED_CHARS or len(headings) > 2:
        said = [block for block in (said[:1] + said[1:][-1:]) if block.form == "paragraph"]
        said = said[:1] if headings or len(text) > tuning.MESSAGE_CHARS else said
    for block in said:
        if block.form in ("paragraph", "item") and not text.startswith("<", block.start):
            spans = list(sentences(text, block.start, min(block.end, block.start + tuning.TYPED_CHARS)))
            yield [(start, end) for start, end in spans if not _is_code(text[start:end])]


def _says_enough(said: str) -> bool:
    """A short choice tells something, but a short wish is only a request."""
    least = tuning.SHORTEST if said.lower().startswith(("i ", "i'")) else tuning.SHORTEST_CHOICE
    return len(said.encode(errors="replace")) >= least


def _past_errands(text: str, start: int, end: int) -> int:
    """Of "fix the login, and make small commits", only the second half holds tomorrow."""
    while (comma := text.find(", ", start, end)) > 0:
        errand = text[start:comma]
        if not re.match(_ERRAND, errand) or classify(errand) or not classify(text[comma + 2 : end]):
            break
        start = comma + 2
    return start


def _past_filler(text: str, start: int, end: int) -> int:
    filler = re.compile(_GO_AHEAD).match(text, start, end)
    return filler.end() if filler else start


def _is_code(line: str) -> bool:
    return (
        line.startswith(("//", "#", "+", "/*", "$", "[", '"'))
        or line.endswith(("{", "}", ");"))
        or "  " in line[:-1].replace(".  ", "")
    )


def _leans(sentence: str) -> bool:
    scoped = re.match(r"(?i)\W*(?:\w+\W+){0,2}(?:for|when|if|in|before|after)\b", sentence)
    return not scoped and bool(re.match(_POINTS_BACK, sentence))


def _demands(found: Excerpt) -> list[Excerpt]:
    """Part "start A with 'x' and B with 'y'" in two, so that either can be replaced alone."""
    said = found.text
    pair = (
        (re.search(_SECOND_VALUE, said) or re.search(_SECOND_DEMAND, said)) if found.kind == "rule" else None
    )
    verb = pair and re.match(_FIRST_VERB, said[: pair.start("joint")])
    if not pair or not verb:
        return [found]
    cut, second = pair.span("joint")
    # The second half keeps what governs it: the scope, and the verb and object unless it has its own.
    own_verb = pair["subject"] in ("always", "never") or re.match(_FIRST_VERB, pair["subject"] + " ")
    shared = verb["scope"][: verb["scope"].rfind(",") + 1] if own_verb else verb[0].rstrip()
    rest, things = said[second:], said[verb.end() : pair.start()]
    if pair["subject"].endswith(" them") and things not in ("", "them"):
        rest = rest.replace(" them", f" [{things}]", 1)
    halves = ((said[:cut], 0, cut), (f"{shared} … {rest}" if shared else rest, second, len(said)))
    return [
        Excerpt(
            "rule", title_of(text), text, found.turn_ids, found.start + start, found.start + end, found.weight
        )
        for text, start, end in halves
    ]
