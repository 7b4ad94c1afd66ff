"""Tesserae beside the published `tesserae` package, on the same input in the same run.

python -m benchmarks.speed --peer VENV
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.timing import QUESTIONS, Cost, Program, megabytes_in, typical
from tests.support.corpora import RECORDED_IN, SHARED


class Contender:
    """A scratch home and project that hold the corpus, and a PATH on which no agent's CLI is found."""

    def __init__(self, top: Path, venv: Path, copies: int, *, peer: bool) -> None:
        self.home, self.project, self.peer = top / "home", top / "project", peer
        self.project.mkdir(parents=True)
        (top / "bin").mkdir()
        for tool in ("git", "sh", "env", "ps"):
            (top / "bin" / tool).symlink_to(shutil.which(tool))
        corpus = (SHARED / "transcripts" / "entire-cli", RECORDED_IN["entire-cli"])
        subprocess.run(
            [sys.executable, SHARED / "scale_corpus.py", *corpus, self.home, self.project, str(copies)],
            check=True,
        )
        env = {
            "HOME": str(self.home),
            "PATH": f"{venv / 'bin'}:{top / 'bin'}",
            "HF_HUB_OFFLINE": "1",
            "LANG": "C.UTF-8",
        }
        self.cli = Program(["tesserae"], env, self.project)
        serve = ["tesserae_mcp", "--graph", ".tesserae/graph.json"] if peer else ["tesserae", "mcp"]
        self.server = Program([str(venv / "bin" / serve[0]), *serve[1:]], env, self.project)
        self.folders = [
            self.project / ".tesserae",
            *(self.home / name for name in (".tesserae", ".cache", ".local", "Library")),
        ]

    def measure(self, slow_runs: int) -> dict[str, Cost]:
        run, quick_runs = self.cli.run, 2 * len(QUESTIONS)
        costs = {
            "first refresh": typical(self._first_refresh, slow_runs),
            "refresh, nothing new": typical(lambda _: run("refresh"), slow_runs),
            "refresh, one new turn": typical(self._one_new_turn, slow_runs),
        }
        self.size = megabytes_in(*self.folders)
        run("agents", "init")
        costs["--help"] = typical(lambda _: run("--help"), quick_runs)
        costs["agents tree"] = typical(lambda _: run("agents", "tree"), quick_runs)
        costs["query"] = typical(lambda n: run("query", QUESTIONS[n // 2]), quick_runs)
        costs["context"] = typical(lambda n: run("context", QUESTIONS[n], "--budget", "8000"), len(QUESTIONS))
        if not self.peer:
            costs["brief"] = typical(lambda _: run("brief"), quick_runs)
        start, searches = self.server.serve(
            [("search_nodes", {"query": one, "limit": 10}) for one in QUESTIONS * 3]
        )
        return costs | {"MCP, start to first answer": Cost(start), "warm MCP search": Cost(median(searches))}

    def _first_refresh(self, _: int) -> Cost:
        for folder in self.folders:
            shutil.rmtree(folder, ignore_errors=True)
        if self.peer:
            self.cli.run("init", "--bare")
        return self.cli.run("refresh")

    def _one_new_turn(self, number: int) -> Cost:
        path = max(sorted((self.home / ".claude").rglob("*.jsonl")), key=lambda one: one.stat().st_size)
        last = next(
            one for one in map(json.loads, reversed(path.read_bytes().splitlines())) if one["type"] == "user"
        )
        words = f"Always run `make check{number}` before you push."
        turn = {name: last[name] for name in ("type", "cwd", "sessionId", "timestamp")}
        with path.open("a") as file:
            print(
                json.dumps(turn | {"uuid": f"new-{number}", "message": {"role": "user", "content": words}}),
                file=file,
            )
        return self.cli.run("refresh")


def compare(copies: int, peer: Path | None, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ours = Contender(Path(scratch).resolve() / "ours", Path(sys.prefix), copies, peer=False)
        theirs = peer and Contender(Path(scratch).resolve() / "peer", peer.resolve(), copies, peer=True)
        mine, other = ours.measure(max(runs, 5)), theirs.measure(runs) if theirs else {}
    print(
        f"\nentire-cli × {copies:<16}{'seconds':>9}{'MB':>6}"
        + f"{'peer s':>9}{'MB':>6}{'times faster':>14}" * bool(theirs)
    )
    for name, cost in mine.items():
        line = f"{name:29}{cost.seconds:9.4f}{cost.megabytes:6.0f}"
        if rival := other.get(name):
            line += f"{rival.seconds:9.3f}{rival.megabytes:6.0f}{rival.seconds / cost.seconds:14.1f}"
        print(line)
    print(
        f"{'store':38}{ours.size:6.1f}"
        + (f"{theirs.size:15.1f}{theirs.size / ours.size:14.1f}" if theirs else "")
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a virtual environment that holds tesserae==0.41.8")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--runs", type=int, default=3, help="of each of the peer's refreshes")
    options = parser.parse_args()
    for count in options.copies:
        compare(count, options.peer, options.runs)
