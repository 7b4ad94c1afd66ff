"""The real app on a pseudo-terminal: time to the first frame, and from a key to the frame that answers it.

python -m benchmarks.app [--agents 200] [--findings 100000] [--links 50000]
"""

import argparse
import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.distill import TEAM, varied
from benchmarks.workspace import scratch
from tesserae_core.api.memory import Memory
from tesserae_core.distill.model import NOTE
from tesserae_core.recall.results import View
from tesserae_core.store.overlay import Link, open_overlay
from tests.app.terminal import Terminal
from tests.support.claude import Transcript
from tests.support.lessons import Lessons

SIZE = (160, 45)
PER_REPORT = 5
CURSOR = "▌".encode()
TITLES = {b"1": b"1 Agents", b"2": b"2 Explorer", b"4": b"4 Connections"}
KEYS = [
    *(b"1", *[b"j"] * 9, *[b"k"] * 8),
    *(b"2", b"j", b"j", b"k", b"k"),
    *(b"1", b"g"),
    *(b"4", b"j", b"j", b"k"),
]
SECONDS_BETWEEN_KEYS = 0.06


class Sessions:
    """Each has a report from every role of one team, and so finds its way to all agents in turn."""

    def __init__(self, memory: Memory, agents: int) -> None:
        self.memory, self.agents = memory, agents
        self.chance, self.reports = random.Random(1), itertools.count()

    def write(self, findings: int) -> None:
        for _ in range(max(1, findings // (PER_REPORT * TEAM))):
            first = next(self.reports)
            transcript = Transcript(Path.home(), self.memory.root, f"s{first}", day=first / 10).user(
                "Review it."
            )
            for place in range(TEAM):
                role = (first * TEAM + place) % (self.agents - 1)
                topics = [self.chance.randrange(60) + role * 10 for _ in range(PER_REPORT)]
                causes = [f"The root cause is that {varied(self.chance, topic)[1]}" for topic in topics]
                transcript.subagent(f"role{role}", "\n\n".join(causes))


def build(memory: Memory, sessions: Sessions, findings: int, links: int) -> None:
    sessions.write(findings)
    totals = memory.refresh()
    while totals.findings < findings:
        sessions.write(findings - totals.findings)
        totals = memory.refresh()
    parents = {
        f"role{no}": f"role{no // TEAM - 1}" if no >= TEAM else "default" for no in range(totals.agents - 1)
    }
    Lessons(memory.store).org(**parents)
    memory.refresh()
    memory.notes.distill()
    link(memory, sessions.chance, links)
    print(f"{totals.agents} agents, {totals.findings:,} findings, {len(memory.read.links()):,} links")


def link(memory: Memory, chance: random.Random, links: int) -> None:
    notes = [one for one in memory.read.browse(View("org")).notes if one.type == NOTE and one.members > 1]
    pairs = {}
    while len(pairs) < min(links, len(notes) ** 2 // 4):
        one, other = sorted(chance.sample(notes, 2), key=lambda note: note.id)
        score = round(chance.uniform(0.6, 0.95), 3)
        pairs[one.id, other.id] = Link(one.id, other.id, score, one.agent, other.agent)
    with open_overlay(memory.store, write=True) as overlay:
        overlay.change(pairs.values())


def first_frames(memory: Memory, runs: int) -> None:
    frames, trees = [], []
    for _ in range(runs):
        with Terminal("--project", memory.root, size=SIZE) as terminal:
            terminal.wait_for(TITLES[b"1"])
            frames.append(time.perf_counter() - terminal.started)
            terminal.wait_for(b"role0")
            trees.append(time.perf_counter() - terminal.started)
            terminal.send(b"q")
            terminal.finish()
    print(f"first frame: {statistics.median(frames):.2f} s, tree: {statistics.median(trees):.2f} s (medians)")


def latencies(terminal: Terminal, going: Callable[[], bool]) -> Iterator[float]:
    """A move is answered by the cursor's new row, and a change of pane by its title."""
    while going():
        for key in KEYS:
            start = time.perf_counter()
            terminal.send(key)
            terminal.wait_for(TITLES.get(key, CURSOR))
            yield time.perf_counter() - start
            if key in TITLES and CURSOR not in terminal.output and key != b"1":
                terminal.wait_for(CURSOR)  # its rows are still being read
            rest = time.perf_counter() + SECONDS_BETWEEN_KEYS
            while (left := rest - time.perf_counter()) > 0:
                terminal.read(left)


def show(name: str, terminal: Terminal, going: Callable[[], bool]) -> None:
    taken = sorted(1000 * seconds for seconds in latencies(terminal, going))
    figures = f"median {statistics.median(taken):.0f} ms, p99 {taken[int(len(taken) * 0.99)]:.0f} ms"
    print(f"{name}: {figures}, worst {taken[-1]:.0f} ms over {len(taken)} keys")


def until(done: Callable[[], bool], seconds: float) -> Callable[[], bool]:
    """Goes on for at least this long, so that the reload after the work is measured too."""
    end = time.monotonic() + seconds
    verdicts = [False, False]

    def going() -> bool:
        verdicts.append(done())
        return time.monotonic() < end or not verdicts[-2]

    return going


def key_to_frame(memory: Memory, sessions: Sessions, more: int) -> None:
    def is_fresh() -> bool:
        return all(agent.freshness.state == "fresh" for agent in memory.agents.list())

    def is_resting() -> bool:
        return memory.engine.status().step is None

    def findings() -> int:
        return sum(agent.findings for agent in memory.agents.list())

    with Terminal("--project", memory.root, size=SIZE) as terminal:
        terminal.wait_for("↔".encode())
        terminal.send(b"4")
        terminal.wait_for(TITLES[b"4"])
        show("at rest", terminal, until(is_resting, 10))
        before = findings()
        sessions.write(more)
        show("importing", terminal, until(lambda: findings() > before and is_resting(), 10))
        terminal.send(b"d")
        show("distilling", terminal, until(is_fresh, 10))
        sessions.write(more)
        cycles = memory.engine.status().cycles
        terminal.send(b"c")
        show("in a cycle", terminal, until(lambda: memory.engine.status().cycles > cycles, 10))
        terminal.send(b"q")
        terminal.finish()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in {"agents": 200, "findings": 100_000, "links": 50_000}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    given = parser.parse_args()
    with scratch() as memory:
        sessions = Sessions(memory, given.agents)
        build(memory, sessions, given.findings, given.links)
        first_frames(memory, 5)
        key_to_frame(memory, sessions, given.findings // 50)


if __name__ == "__main__":
    main()
