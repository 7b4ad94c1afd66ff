"""The engine as a real process, on Linux: how soon it answers, what it costs, and how association scales.

python -m benchmarks.engine [--only turn|idle|cycles|associate] [--cycles 1000] [--notes 10000]
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.workspace import corpus, scratch
from tesserae_core.api.memory import Memory
from tesserae_core.api.settings import Settings
from tesserae_core.compile.opening import open_index
from tesserae_core.distill import files
from tesserae_core.distill.model import Distilled, Note, Profile, Ref, lineage_key, note_id
from tesserae_core.org.registry import Entry, Registry, write_registry
from tesserae_core.store import atomic
from tests.support.claude import Transcript
from tests.support.corpora import RECORDED_IN, SHARED
from tests.support.engines import headless, until

NOTES_IN_A_FILE = 50


@contextmanager
def serving(memory: Memory, *flags: object) -> Iterator[subprocess.Popen]:
    with headless("--project", memory.root, *flags, log=Path.home() / "engine.log") as engine:
        until(lambda: memory.engine.status().pid)
        yield engine
        started = time.perf_counter()
        engine.terminate()
        engine.wait()
        print(f"  stopped in {time.perf_counter() - started:.2f} s")


@contextmanager
def ten_copies() -> Iterator[Memory]:
    with scratch() as memory:
        source = (SHARED / "transcripts" / "entire-cli", RECORDED_IN["entire-cli"])
        command = [sys.executable, SHARED / "scale_corpus.py", *source, Path.home(), memory.root, "10"]
        subprocess.run(command, check=True)
        memory.refresh()
        yield memory


def megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def cpu_seconds(process: int) -> float:
    """Its finished children's too."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def turn(_: argparse.Namespace) -> None:
    with ten_copies() as memory, serving(memory):
        session, waits = Transcript(Path.home(), memory.root), []
        for number in range(10):
            time.sleep(1)
            word, started = f"zebrafish{'abcdefghij'[number]}q", time.perf_counter()
            session.user(f"Never feed the {word} after midnight.")
            until(lambda word=word: any(word in hit.text for hit in memory.read.query(word).hits))
            waits.append(time.perf_counter() - started)
        print(f"a new turn is found after {statistics.median(waits):.2f} s (at worst {max(waits):.2f} s)")


def idle(_: argparse.Namespace) -> None:
    with ten_copies() as memory, serving(memory) as engine:
        time.sleep(5)
        before = cpu_seconds(engine.pid)
        time.sleep(60)
        print(f"idle: {(cpu_seconds(engine.pid) - before) / 60:.2%} CPU, {megabytes(engine.pid):.1f} MB")


def cycles(given: argparse.Namespace) -> None:
    with scratch() as memory:
        Transcript(Path.home(), memory.root).user("Never deploy on a Friday.")
        Settings(memory.store).enable_auto_distill(True)
        with serving(memory, "--consolidate-idle", 0, "--consolidate-check", 0.01) as engine:
            for done in (10, given.cycles // 2, given.cycles):
                while memory.engine.status().cycles < done:
                    time.sleep(0.2)
                print(f"after {done} cycles: {megabytes(engine.pid):.1f} MB")


def associate(given: argparse.Namespace) -> None:
    """Notes of real sentences, each long enough to fill what association reads of it."""
    with corpus("git-sync") as source, open_index(source.store) as index:
        texts = [one.text for key in index.agents() for one in index.findings(key)]
    chance = random.Random(0)

    def write(memory: Memory, agent: int) -> str:
        key, notes = f"codex:me:a{agent}", []
        for number in range(NOTES_IN_A_FILE):
            lineage, refs = lineage_key([member := f"f{agent}-{number}"]), [Ref(member, "")]
            body = "\n".join(text[:150] for text in chance.sample(texts, 4))
            notes.append(
                Note(note_id(lineage), "", body, key, "note", lineage, "", 1, refs, [], "structural", 0, 0)
            )
        file = Distilled(key, key, "org:root", 0, Profile(f"ExpertiseProfile:{agent}", key, ""), notes, [])
        atomic.write(memory.store.distilled(key), files.encode_distilled(file))
        return key

    with scratch() as memory:
        Settings().setup_embeddings()
        agents = given.notes // NOTES_IN_A_FILE
        keys = [write(memory, agent) for agent in range(agents)]
        for label in ("first run", "nothing new", "one more agent"):
            if label == "one more agent":
                keys.append(write(memory, agents))
            write_registry(memory.store, Registry(1, agents={key: Entry() for key in keys}))
            started = time.perf_counter()
            found = memory.engine.associate()
            seconds = time.perf_counter() - started
            print(
                f"{label}: {found.embedded} of {found.notes} embedded, {found.added} links, {seconds:.1f} s"
            )


def main() -> None:
    parts = {part.__name__: part for part in (turn, idle, cycles, associate)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--cycles", type=int, default=1000)
    parser.add_argument("--notes", type=int, default=10_000)
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        parts[name](given)


if __name__ == "__main__":
    main()
