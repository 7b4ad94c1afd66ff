"""When a later rule replaces an earlier one.

A wrong pair hides a rule that still holds, so two rules must be about the very same subject, and the
earlier one goes only when nothing that it demands is left.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from msgspec.structs import replace

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.claims import Claim, Signal, claims


def supersessions(rules: Sequence[tuple[str, int, str]]) -> list[tuple[str, str]]:
    """The (new id, old id) pairs among rules given as (id, at, text) in time order."""
    standing, pairs = _Standing(), list[tuple[str, str]]()
    for _, said_together in groupby(rules, key=lambda rule: rule[1]):
        before: list[Claim] = []
        for rule, _, text in said_together:
            before = [_announced(claim, before) for claim in claims(text)]
            pairs += [(rule, old) for old in standing.add(rule, before)]
    return pairs


def _announced(claim: Claim, before: list[Claim]) -> Claim:
    """In "We switched to ruff. Format with ruff." the first sentence marks the second as a change."""
    changed = any(one.signal and not one.negative and one.terms <= claim.terms for one in before)
    return replace(claim, signal=max(claim.signal, Signal.CHANGE)) if changed else claim


class _Standing:
    """The claims that still hold, indexed by what could overturn them."""

    def __init__(self) -> None:
        self.claims: list[tuple[str, Claim]] = []
        self.fallen: set[int] = set()
        self.demands: dict[str, set[int]] = {}
        self.answers: dict[tuple[frozenset[str], Signal], dict[str, list[int]]] = defaultdict(dict)
        self.by_term: dict[tuple[bool, str, str], list[int]] = defaultdict(list)

    def add(self, rule: str, made: list[Claim]) -> list[str]:
        """Take in a rule, and return those that it leaves with nothing to say."""
        replaced = []
        for number in sorted({n for claim in made for n in (*self._outvalued(claim), *self._opposed(claim))}):
            self.fallen.add(number)
            old = self.claims[number][0]
            if number in self.demands[old]:
                self.demands[old].remove(number)
                if not self.demands[old]:
                    replaced.append(old)
        # "Use pnpm, not npm" is spent once pnpm is, though npm stays unwanted.
        picks = any(not claim.negative for claim in made)
        self.demands[rule] = set()
        for claim in made:
            number = len(self.claims)
            self.claims.append((rule, claim))
            if not (picks and claim.negative and claim.chosen):
                self.demands[rule].add(number)
            for slot in claim.slots:
                self.answers[slot.subject, slot.needs].setdefault(slot.value, []).append(number)
            for term in claim.terms:
                self.by_term[claim.negative, claim.head, term].append(number)
        return replaced

    def _outvalued(self, claim: Claim) -> Iterator[int]:
        """Claims that give another answer to the same question."""
        for slot in claim.slots:
            if claim.signal < slot.needs:
                continue
            for needs in Signal:
                answers = self.answers.get((slot.subject, needs), {}) if needs <= claim.signal else {}
                for value in [value for value in answers if value != slot.value]:
                    yield from answers.pop(value)

    def _opposed(self, claim: Claim) -> Iterator[int]:
        """Claims that demand what this one forbids, or forbid what it allows."""
        lists = (self.by_term.get((not claim.negative, claim.head, term), []) for term in claim.terms)
        rarest: list[int] = min(lists, key=len, default=[])
        # A ban covers every narrower demand, but a demand lifts a narrower ban only by saying so.
        covers = claim.negative or (claim.signal > Signal.NONE and (claim.chosen or len(claim.terms) > 1))
        for number in islice(reversed(rarest), tuning.RIVALS_COMPARED):
            old = self.claims[number][1]
            if number not in self.fallen and (
                claim.terms == old.terms or (covers and claim.terms < old.terms)
            ):
                yield number
