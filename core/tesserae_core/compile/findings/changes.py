"""When a later rule replaces an earlier one."""

from collections.abc import Sequence

from tesserae_core.words import terms

_POLARITY = frozenset(("always", "never"))


def supersessions(rules: Sequence[tuple[str, int, str]]) -> list[tuple[str, str]]:
    """The (new id, old id) pairs among rules given as (id, at, text) in time order."""
    pairs = []
    live: dict[frozenset[str], tuple[str, frozenset[str]]] = {}
    for rule, _, text in rules:
        said = frozenset(terms(text))
        subject, polarity = said - {"alway", *_POLARITY}, said & _POLARITY
        if subject in live and live[subject][1] != polarity:
            pairs.append((rule, live[subject][0]))
        live[subject] = rule, polarity
    return pairs
