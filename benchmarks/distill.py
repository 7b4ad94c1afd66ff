"""Distillation at scale with no LLM, and what a corpus would cost with one.

python -m benchmarks.distill [--findings 100000] [--agents 200]
python -m benchmarks.distill --corpus FOLDER --recorded-in PATH
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.workspace import scratch
from tesserae_core.api.memory import Memory
from tesserae_core.distill.files import read_distilled
from tesserae_core.distill.model import Distilled
from tesserae_core.distill.results import Options
from tesserae_core.distill.run import distill
from tesserae_core.limits import READ_CHARS
from tests.support.lessons import Lessons, summarise, word
from tests.support.llm import Server

KINDS = ["cause", "fix", "decision", "conclusion", "conclusion", "conclusion", "open", "command", "rule"]
TEAM = 10
_WITH_PEAK = """
import atexit, resource, sys
from tesserae_tui.cli import main
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr))
main()
"""


def varied(chance: random.Random, topic: int) -> tuple[str, str]:
    """Half of its words are its topic's, and half come from a long-tailed common vocabulary."""
    length = chance.randint(4, 30)
    own = [word(50_000 + topic * 30 + chance.randrange(30)) for _ in range(length)]
    common = [word(int(50_000 ** chance.random())) for _ in range(length)]
    text = " ".join(chance.sample(own + common, 2 * length))
    return chance.choice(KINDS), f"{text.capitalize()} in `src/{word(topic)}.py:{chance.randrange(900)}`."


def at_scale(memory: Memory, findings: int, agents: int) -> None:
    chance, lessons = random.Random(1), Lessons(memory.store)

    def sessions() -> Iterator[tuple[str, list[tuple[str, str]], float, str, float]]:
        for no in range(findings // 10):
            topics = [chance.randrange(60) + no % agents * 10 for _ in range(2)]
            texts = [varied(chance, topics[place // 5]) for place in range(10)]
            yield f"role{no % agents}", texts, 3650 * no / findings, "", chance.uniform(0.3, 0.9)

    lessons.add_many(sessions())
    lessons.org(**{f"role{no}": f"role{(no - 1) // TEAM}" for no in range(1, agents)})
    for name in ("first run", "rerun"):
        start = time.perf_counter()
        command = [sys.executable, "-c", _WITH_PEAK, "distill", "--json", "--project", str(memory.root)]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        peak = int(done.stderr.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{name}: {time.perf_counter() - start:.2f} s, {peak:.0f} MB")
    assert all(agent["chars"] for agent in json.loads(done.stdout)["agents"])
    start = time.perf_counter()
    memory.notes.freshness()
    print(f"freshness: {time.perf_counter() - start:.3f} s")
    show_files(memory)


def on_corpus(memory: Memory, corpus: Path, recorded_in: str) -> None:
    shutil.copytree(corpus, Path.home(), dirs_exist_ok=True, copy_function=shutil.copyfile)
    print(f"{memory.refresh([recorded_in]).findings} findings")
    for name, arrange in (("flat", lambda: None), ("after agents init", memory.agents.init)):
        arrange()
        memory.notes.distill()
        print(f"{name}: ", end="")
        show_files(memory)
    with Server(lambda request: summarise(request.prompt)) as server:
        result = distill(memory.store, Options(), server.model())
    sent = sum(len((request.system + request.prompt).encode()) for request in server.requests)
    print(
        f"scripted model: {result.llm_calls} calls, {sent / 1000:.0f} KB of prompts, {result.refused} refused"
    )


def show_files(memory: Memory) -> None:
    files = [file for one in memory.agents.list() if (file := read_distilled(memory.store, one.key))]
    largest = max(file.chars for file in files)
    assert largest <= READ_CHARS
    print(f"{len(files)} files, the largest {largest:,} characters")
    if full := [file for file in files if file.chars > 0.9 * READ_CHARS]:
        for name, measure in (("statements", statement_chars), ("text of any kind", text_chars)):
            shares = [measure(file) / file.chars for file in full]
            print(f"  in the {len(full)} full ones, {name}: {min(shares):.0%} to {max(shares):.0%}")


def statement_chars(file: Distilled) -> int:
    """Topic notes and whole findings."""
    notes = sum(len(note.title + note.body) for note in file.notes if note.is_knowledge)
    return notes + sum(len(finding.text) for finding in file.findings)


def text_chars(file: Distilled) -> int:
    """Also the profile, the recent sessions and the index's titles, without their ids."""
    rest = (re.sub(r" \(\w+:[0-9a-f]+\)", "", note.body) for note in file.notes if not note.is_knowledge)
    return statement_chars(file) + len(file.profile.text) + sum(map(len, rest))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--findings", type=int, default=100_000)
    parser.add_argument("--agents", type=int, default=200)
    parser.add_argument("--corpus", type=Path, help="a folder laid out like a home, with .claude/ in it")
    parser.add_argument("--recorded-in", default="", help="the working directory in its transcripts")
    given = parser.parse_args()
    with scratch() as memory:
        if given.corpus:
            on_corpus(memory, given.corpus, given.recorded_in)
        else:
            at_scale(memory, given.findings, given.agents)


if __name__ == "__main__":
    main()
