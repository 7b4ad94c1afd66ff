"""What a manager takes from its reports' files: whole notes, word for word, and a fair share from each."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush

from tesserae_core.distill import tuning
from tesserae_core.distill.files import size_of
from tesserae_core.distill.minting import Entry
from tesserae_core.distill.model import Note

_RIVALS_COMPARED = 20


def distinct(pools: Sequence[list[Entry]], own: Iterable[Entry]) -> tuple[list[list[Entry]], list[Entry]]:
    """The pools with one entry left of each group that shares its evidence, and the entries that lost.

    The manager's own entries stay in any case, and so does what the user remembered or pinned.
    """
    seen = _Evidence()
    for entry in own:
        seen.add(entry)
    winners, losers = set(), []
    for entry in sorted((entry for pool in pools for entry in pool), key=_merit):
        if entry.node.id in seen.ids or (not entry.lists.standing and seen.overlaps(entry)):
            losers.append(entry)
        else:
            seen.add(entry)
            winners.add(id(entry))
    return [[entry for entry in pool if id(entry) in winners] for pool in pools], losers


def share(pools: Sequence[list[Entry]], room: int) -> tuple[list[Entry], list[Entry]]:
    """The entries that are carried, and those that are not. Whoever has had least room chooses next."""
    queues = [deque((entry, size_of(entry.node)) for entry in pool) for pool in pools if pool]
    carried, left = [], []
    turns = []
    for no, queue in enumerate(sorted(queues, key=lambda queue: min(size for _, size in queue))):
        # A report's first note must leave the others theirs, so it is its best within an even share
        # that is not mostly bookkeeping.
        even = room // (len(queues) - no)
        fitting = [one for one in queue if one[1] <= even] or [min(queue, key=lambda one: one[1])]
        first = max(fitting, key=lambda one: min(0.5, len(one[0].text) / one[1]))
        first = queue[0] if queue[0][0].lists.standing else first
        used = first[1] if first[1] <= room else 0
        if used:
            queue.remove(first)
            carried.append(first[0])
            room -= used
        turns.append((used, no, queue))
    heapify(turns)
    while turns:
        used, no, queue = heappop(turns)
        if queue:
            entry, size = queue.popleft()
            if size <= room:
                carried.append(entry)
                room, used = room - size, used + size
            else:
                left.append(entry)
            heappush(turns, (used, no, queue))
    quoting = {
        ref.node_id: entry.text
        for entry in carried
        if isinstance(entry.node, Note)
        for ref in entry.lists.members
    }
    carried = [entry for entry in carried if _gist(entry) not in quoting.get(entry.node.id, "")]
    return sorted(carried, key=lambda entry: not entry.lists.standing), left


def _gist(entry: Entry) -> str:
    """A note may quote a finding without its heading."""
    return entry.text.partition(": ")[2] or entry.text


def _merit(entry: Entry) -> tuple[bool, bool, int, int]:
    by_model = isinstance(entry.node, Note) and entry.node.quality == "llm"
    return not entry.lists.standing, not by_model, -len(entry.lists.members), -len(entry.text)


class _Evidence:
    """Evidence is compared by content, so the same words count as one whoever recorded them."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.sizes: list[int] = []
        self.holders: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        contents = _contents(entry)
        for content in contents:
            self.holders[content].append(len(self.sizes))
        self.sizes.append(len(contents))
        self.ids.add(entry.node.id)

    def overlaps(self, entry: Entry) -> bool:
        contents = _contents(entry)
        shared = Counter(no for one in contents for no in self.holders.get(one, [])[:_RIVALS_COMPARED])
        return any(
            both >= tuning.SAME_EVIDENCE * (len(contents) + self.sizes[no] - both)
            for no, both in shared.items()
        )


def _contents(entry: Entry) -> set[str]:
    return {ref.content_hash for ref in entry.lists.members}
