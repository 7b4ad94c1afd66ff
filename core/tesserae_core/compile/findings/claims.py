"""What a rule demands, reduced to what it takes to compare two rules."""

from enum import IntEnum
from functools import cache
from itertools import groupby

from msgspec import Struct

from tesserae_core.compile.findings import grammar
from tesserae_core.compile.findings.tokens import PAUSE, STOP, Token, stems, tokens, without_prompt, wordlist
from tesserae_core.words import terms


class Signal(IntEnum):
    """How plainly a statement says that something has changed."""

    NONE = 0
    CHANGE = 1  # "from now on"
    REPLACEMENT = 2  # "instead"


class Slot(Struct, frozen=True):
    """A question that a claim answers: "what do function names end with?"."""

    subject: frozenset[str]
    value: str
    needs: Signal
    """What it takes for another answer to replace this one, and not merely add to it."""


class Claim(Struct, frozen=True):
    terms: frozenset[str]
    head: str
    """The action, or the thing to use."""
    negative: bool
    chosen: bool
    """The head is a thing to use."""
    signal: Signal
    slots: tuple[Slot, ...] = ()


_UNSAID = grammar.POLITENESS | grammar.FRAMING | grammar.CHANGES | grammar.CHOOSING | grammar.NEGATIONS
_ARTICLES = wordlist("a an the all only string letter letters")
_PRONOUNS = wordlist("them they their it")
_TOPIC_MARKS = wordlist("for of about regarding is your our")
_DEMANDS = wordlist("always must should please want need like ensure sure remember only")
_VERBS = grammar.CHOOSING | grammar.NEGATIONS | grammar.PLACING | _DEMANDS | frozenset(grammar.SYNONYMS)


def claims(text: str) -> list[Claim]:
    """One for each demand, and a negative one for each alternative that is turned down."""
    text = without_prompt(text)
    said = tokens(text)
    words = {token.word for token in said if not token.literal}
    if words & grammar.REPLACEMENTS or any(part in text for part in grammar.CHANGE_PARTS):
        signal = Signal.REPLACEMENT
    else:
        signal = Signal.CHANGE if words & grammar.CHANGES else Signal.NONE
    forbids = not text.isascii() and any(part in text for part in grammar.NEGATION_PARTS)
    found: list[Claim] = []
    statements = [part for sentence in _split(said, STOP) for part in _demands_apart(sentence)]
    for number, statement in enumerate(statements):
        following = statements[number + 1] if number + 1 < len(statements) else []
        if _borrows_subject(following) or (found and not _adds_demand(statement)):
            continue
        topic = _topic(statements[number - 1]) if number and _borrows_subject(statement) else []
        found.extend(_statement_claims(statement, topic, signal, forbids))
    return found


def _split(said: list[Token], mark: Token) -> list[list[Token]]:
    return [list(group) for is_mark, group in groupby(said, mark.__eq__) if not is_mark]


def _demands_apart(sentence: list[Token]) -> list[list[Token]]:
    """Part "use pnpm and never push to main", but not "use pnpm, never npm"."""
    parts: list[list[Token]] = [[]]
    demanding = False
    for n, token in enumerate(sentence):
        joined = n and sentence[n - 1].word in (",", "and", "but")
        if demanding and joined and token.word in ("never", "dont", "always"):
            rest = sentence[n + 1 : n + 6]
            if _demands(rest[:1]) or len(_content(rest)) > 1:
                parts.append([])
        parts[-1].append(token)
        demanding = demanding or token.word in _VERBS
    return parts


def _demands(clause: list[Token]) -> bool:
    return any(token.word in _VERBS for token in clause)


def _adds_demand(statement: list[Token]) -> bool:
    return statement[0].word not in ("this", "it", "its", "that", "thats", "they") and _demands(statement[:4])


def _borrows_subject(statement: list[Token]) -> bool:
    """As "Begin them with 'r_'" does from the sentence before it."""
    place = next((n for n, token in enumerate(statement) if n and token.word in _PRONOUNS), 0)
    return (
        bool(place) and _adds_demand(statement[max(0, place - 4) :]) and len(_content(statement[:place])) <= 1
    )


def _topic(statement: list[Token]) -> list[Token]:
    marks = [n for n, token in enumerate(statement) if token.word in _TOPIC_MARKS]
    return statement[marks[-1] + 1 :] if marks else statement


def _statement_claims(
    statement: list[Token], topic: list[Token], signal: Signal, forbids: bool
) -> list[Claim]:
    clauses = _split(statement, PAUSE)
    first = next((n for n, clause in enumerate(clauses) if _is_main(clause)), 0)
    scope = topic + [token for clause in clauses[:first] if _is_scope(clause) for token in clause]
    main: list[Token] = []
    refused: list[list[Token]] = []
    for clause in clauses[first:]:
        kept, refusal, ended = _take_apart(clause, opens=not main)
        # In "A instead of B before pushing", the last words hold for both.
        shared = next(
            (n for n, token in enumerate(refusal) if n and token.word in grammar.SCOPES), len(refusal)
        )
        main += kept + refusal[shared:]
        refused += [refusal[:shared]] if refusal else []
        if ended:
            break
    main = _without_aspect(main)
    negative = forbids or any(token.word in grammar.NEGATIONS and not token.literal for token in main)
    content = _content(main)
    if not content:
        return []
    everything = _without_implied(frozenset(content + _content(scope)))
    chosen = _is_choice(main)
    slots = tuple(_slots(main, everything, content[0] if chosen else "", negative))
    # A rule that names what it replaces replaces nothing else.
    signal = min(signal, Signal.CHANGE) if refused else signal
    found = [Claim(everything, content[0], negative, chosen, signal, slots)]
    values = {content[0]} if chosen else {slot.value for slot in slots}
    for unwanted in filter(None, map(_content, refused)):
        about = _without_implied((everything - values).union(unwanted))
        head = unwanted[0] if content[0] in values else content[0]
        found.append(Claim(about, head, not negative, True, Signal.REPLACEMENT))
    return found


def _is_scope(clause: list[Token]) -> bool:
    words = [token.word for token in clause[:2]]
    return words[0] in grammar.SCOPES or (words[0] in ("and", "but", "so") and words[-1] in grammar.SCOPES)


def _is_main(clause: list[Token]) -> bool:
    if _is_scope(clause):
        return any(token.word in _DEMANDS or token.word in grammar.CHOOSING for token in clause[2:])
    return bool(_content(clause)) and (_demands(clause) or len(clause) > 2)


def _take_apart(clause: list[Token], *, opens: bool) -> tuple[list[Token], list[Token], bool]:
    """What a clause demands, what it turns down, and whether an aside follows."""
    words = ["" if token.literal else token.word for token in clause]
    aside = next((n for n in range(opens, len(words)) if _begins_aside(words, n)), len(words))
    for n, word in enumerate(words[:aside]):
        pair = (word, words[n + 1] if n + 1 < aside else "")
        if pair in (("instead", "of"), ("rather", "than"), ("and", "not"), ("but", "not")):
            return clause[:n], clause[n + 2 : aside], aside < len(words)
        if (word == "over" and "prefer" in words[:n]) or (
            word in ("not", "never") and (not opens if n == 0 else not grammar.CHOOSING.isdisjoint(words[:n]))
        ):
            return clause[:n], clause[n + 1 : aside], aside < len(words)
    return clause[:aside], [], aside < len(words)


def _begins_aside(words: list[str], place: int) -> bool:
    word, following = words[place], "".join(words[place + 1 : place + 2])
    # The "to" of "I want you to keep…" comes before any content.
    purpose = word == "to" and following in grammar.PURPOSES and not _UNSAID.issuperset(words[:place])
    return word in grammar.ASIDES or purpose or (word, following) in (("as", "in"), ("for", "example"))


def _without_aspect(main: list[Token]) -> list[Token]:
    """Drop the first verb of "start ending", which says when and not what."""
    return [
        token
        for token, following in zip(main, [*main[1:], STOP], strict=False)
        if not (token.word in ("start", "begin") and following.word.endswith("ing"))
    ]


def _content(said: list[Token]) -> list[str]:
    found = []
    for token in said:
        if token.literal or token.word in grammar.RELATIONS or token.word in _rivals():
            found.append(token.word)
        elif token.word not in _UNSAID and not _is_marker(token.word):
            found += terms(grammar.SYNONYMS.get(token.word, token.word))
    return found


def _is_marker(word: str) -> bool:
    return not word.isascii() and word.startswith(grammar.CHANGE_PARTS)


def _is_choice(main: list[Token]) -> bool:
    """Whether the first thing that the clause does is to pick something."""
    for token in main:
        if token.word in grammar.CHOOSING:
            return True
        if _content([token]):
            return False
    return False


@cache
def _rivals() -> dict[str, tuple[str, frozenset[str]]]:
    return {
        choice: (choices, frozenset(terms(implied)))
        for choices, implied in grammar.RIVALS
        for choice in choices.split()
    }


def _without_implied(said: frozenset[str]) -> frozenset[str]:
    return said.difference(*(_rivals()[term][1] for term in said if term in _rivals()))


def _slots(main: list[Token], everything: frozenset[str], choice: str, negative: bool) -> list[Slot]:
    words = {token.word for token in main if not token.literal}
    if negative and words.isdisjoint(grammar.LIMITING):
        return []
    verb = next(token.word for token in main if _content([token]))
    # In "test names must…" the first word is a noun.
    adds = verb in grammar.ADDING and not any(token.word in ("must", "should") for token in main[2:])
    places = not words.isdisjoint(grammar.PLACING)
    slots = []
    before = ""
    for token in main:
        value, rest = token.word, everything.difference(stems(token), [token.word])
        scopes = before in grammar.SCOPES and not places
        means = before in ("with", "via") or (before == "to" and verb in grammar.TARGETING)
        if value in _rivals() and not negative and not adds and not (scopes and choice):
            unnumbered = frozenset(term for term in rest if not term[0].isdigit())
            slots.append(Slot(unnumbered | {_rivals()[value][0]}, value.removesuffix("s"), Signal.NONE))
        if token.literal and rest:
            needs = Signal.REPLACEMENT if adds else _needs(value, before, scopes, last=token is main[-1])
            needs = Signal.NONE if choice and value[0].isdigit() else needs
            slots.append(Slot(rest | {"not"} if negative else rest, value, needs))
        elif token is main[-1] and rest and means and not adds and not negative:
            slots.append(Slot(rest, value, Signal.CHANGE))
        if value not in _ARTICLES:
            before = value
    if choice and not negative and (rest := everything - {choice}):
        # "Use ruff for linting" names the one tool; "use docstrings for methods" one habit among many.
        plural = any(word.endswith("s") and terms(word) == [choice] for word in words)
        named = not plural and not words.isdisjoint(("for", "as", "pour", "para"))
        slots.append(Slot(rest | {"use"}, choice, Signal.CHANGE if named else Signal.REPLACEMENT))
    return slots


def _needs(literal: str, before: str, scopes: bool, *, last: bool) -> Signal:
    """A literal is a value after "with" or "to", but after "in" or a verb it is what the rule is about."""
    if literal[0].isdigit():
        measured = not last or before in grammar.VALUE_MARKS | grammar.LIMITING | grammar.RELATIONS
        return Signal.NONE if measured else Signal.CHANGE
    if scopes or literal.startswith("-"):
        return Signal.REPLACEMENT
    return Signal.NONE if before in grammar.VALUE_MARKS or before in grammar.SCOPES else Signal.REPLACEMENT
