"""How often a query finds the right thing, on three data sets and with no LLM.

python -m benchmarks.recall [--embeddings] [--peer VENV] [--only SET] [--misses]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from statistics import mean

from benchmarks import workspace
from benchmarks.lessons import PROSE_CHARS, RECALL, Lesson, lessons
from tesserae_core.api.memory import Memory
from tesserae_core.api.settings import Settings
from tesserae_core.instants import DAY, from_iso, to_iso
from tests.support.claude import Transcript
from tests.support.corpora import RECORDED_IN, SHARED

MINUTE = DAY // (24 * 60)
Prepare = Callable[[Memory], object]


def found_lessons(memory: Memory, corpus: str) -> Iterator[tuple[Lesson, bool]]:
    for lesson in lessons(corpus):
        hits = memory.read.query(lesson.question, limit=5, record=False).hits
        yield lesson, any(lesson.carried_by(hit.text) for hit in hits)


def write_conversation(memory: Memory, conversation: dict) -> None:
    for number, session in enumerate(conversation["sessions"]):
        transcript = Transcript(Path.home(), memory.root, f"s{number}")
        transcript.start = datetime.fromisoformat(session["started_at"])
        for turn in session["turns"]:
            say = transcript.user if turn["speaker"] == conversation["user"] else transcript.assistant
            image = f" [image: {turn['caption']}]" if turn["caption"] else ""
            say(f"{turn['speaker']}: {turn['text']}{image}")
    memory.refresh()


def turn_recalls(memory: Memory, conversation: dict) -> Iterator[tuple[float, float]]:
    """For each question, recall@5 and @10. A hit counts for the one turn whose session and time it bears."""
    turns = {
        (f"s{number}", to_iso(from_iso(session["started_at"]) + place * MINUTE)): turn["id"]
        for number, session in enumerate(conversation["sessions"])
        for place, turn in enumerate(session["turns"], 1)
    }
    for question in conversation["questions"]:
        hits = memory.read.query(question["question"], limit=10, record=False).hits
        found, wanted = [turns[hit.session, hit.timestamp] for hit in hits], set(question["evidence"])
        yield len(wanted & set(found[:5])) / len(wanted), len(wanted & set(found)) / len(wanted)


def current_first(memory: Memory, rules: list[dict]) -> Iterator[tuple[dict, bool]]:
    """Each changed rule is searched for without its value. A version is known by its session and value."""
    for rule in (rule for rule in rules if rule["outdated"]):
        hits = memory.read.query(re.sub(r"'[^']*'", "", rule["current"]["text"]), record=False).hits
        stated = (
            version
            for hit in hits
            for version in (*rule["outdated"], rule["current"])
            if hit.session == f"s{version['session']}" and _has_value(hit.text, version["text"])
        )
        yield rule, next(stated, None) is rule["current"]


def _has_value(text: str, rule: str) -> bool:
    return all(
        re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text) for value in re.findall("'([^']*)'", rule)
    )


def score_lessons(prepare: Prepare, misses: bool) -> None:
    results = []
    for corpus in PROSE_CHARS:
        with workspace.corpus(corpus) as memory:
            prepare(memory)
            results += found_lessons(memory, corpus)
    for lesson, found in results:
        if misses and not found:
            print(f"  missed in {lesson.corpus}: {lesson.question}")
    print(f"lessons in the top five: {_share([found for _, found in results])}")


def score_locomo(prepare: Prepare, misses: bool) -> None:
    results = []
    for path in sorted((RECALL / "locomo").glob("*.json")):
        conversation = json.loads(path.read_bytes())
        with workspace.scratch() as memory:
            write_conversation(memory, conversation)
            prepare(memory)
            recalls = list(turn_recalls(memory, conversation))
        for question, (_, at_ten) in zip(conversation["questions"], recalls, strict=True):
            if misses and not at_ten:
                print(f"  missed in {path.name}: {question['question']}")
        results += recalls
    five, ten = (100 * mean(column) for column in zip(*results, strict=True))
    print(f"LoCoMo recall@5 / @10: {five:.1f} / {ten:.1f} over {len(results)} questions")


def score_memorycode(prepare: Prepare, misses: bool) -> None:
    results = []
    for path in sorted((RECALL / "memorycode").glob("*.json")):
        data = json.loads(path.read_bytes())
        sessions = ([(turn["role"], turn["text"]) for turn in session] for session in data["sessions"])
        with workspace.dialogue(sessions) as memory:
            prepare(memory)
            results += current_first(memory, data["rules"])
    for rule, current in results:
        if misses and not current:
            print(f"  missed: {rule}")
    print(f"MemoryCode, changed rules that come back current: {_share([found for _, found in results])}")


def score_peer(venv: Path) -> None:
    """All that its `search_nodes` answers for a limit of five counts, not only 1,000 characters a hit."""
    results = []
    for corpus in PROSE_CHARS:
        with workspace.scratch() as memory:
            for lesson, answer in zip(lessons(corpus), _peer_answers(venv, memory.root, corpus), strict=True):
                results.append(lesson.carried_by(answer.replace("\\n", " ").replace('\\"', '"')))
    print(f"the peer, lessons in the top five: {_share(results)}")


def _peer_answers(venv: Path, project: Path, corpus: str) -> Iterator[str]:
    """It runs with no agent on its PATH, since it would start one."""
    tools = Path.home() / "bin"
    tools.mkdir()
    for tool in ("git", "sh", "env", "ps"):
        if path := shutil.which(tool):
            (tools / tool).symlink_to(path)
    copying = [SHARED / "transcripts" / corpus, RECORDED_IN[corpus], Path.home(), project, "1"]
    subprocess.run([sys.executable, SHARED / "scale_corpus.py", *copying], check=True)
    env = {"HOME": str(Path.home()), "PATH": f"{venv}/bin:{tools}", "HF_HUB_OFFLINE": "1", "LANG": "C.UTF-8"}
    options = {
        "cwd": project,
        "env": env,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.DEVNULL,
        "text": True,
    }
    for command in (["init", "--bare"], ["refresh"]):
        subprocess.run([venv / "bin/tesserae", *command], check=True, stdin=subprocess.DEVNULL, **options)
    client = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "b", "version": "1"},
    }
    searches = [
        {"name": "search_nodes", "arguments": {"query": one.question, "limit": 5}} for one in lessons(corpus)
    ]
    calls = [("initialize", client), *(("tools/call", search) for search in searches)]
    requests = "".join(
        json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}) + "\n"
        for number, (method, params) in enumerate(calls)
    )
    server = [venv / "bin/tesserae_mcp", "--graph", ".tesserae/graph.json"]
    for line in subprocess.run(server, input=requests, check=True, **options).stdout.splitlines()[1:]:
        yield " ".join(part["text"] for part in json.loads(line)["result"]["content"])


def _share(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({mean(results):.0%})"


def _embed(memory: Memory) -> None:
    Settings().setup_embeddings()
    memory.read.update_vectors()


SETS = {"lessons": score_lessons, "locomo": score_locomo, "memorycode": score_memorycode}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--embeddings", action="store_true", help="download and use the local model")
    parser.add_argument("--peer", type=Path, metavar="VENV", help="also score the published package")
    parser.add_argument("--only", choices=SETS)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    os.environ.setdefault(
        "HF_HOME", str(Path.home() / ".cache" / "huggingface")
    )  # outlives each scratch home
    for name, score in SETS.items():
        if options.only in (None, name):
            score(_embed if options.embeddings else lambda memory: None, options.misses)
    if options.peer:
        score_peer(options.peer.resolve())


if __name__ == "__main__":
    main()
