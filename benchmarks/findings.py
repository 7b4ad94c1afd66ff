"""What findings keep, with no LLM.

python -m benchmarks.findings               lessons kept, size, and changed rules
python -m benchmarks.findings --misses      the same, naming what was missed
python -m benchmarks.findings --sample SEED 100 distilled statements, to be read for junk
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from benchmarks import workspace
from benchmarks.lessons import PROSE_CHARS, RECALL, lessons
from tesserae_core.api.memory import Memory
from tesserae_core.compile.model import NODE_TYPES
from tesserae_core.distill.files import read_members
from tesserae_core.store import graph
from tests.support.corpora import RECORDED_IN


def nodes(path: Path) -> list[graph.Node]:
    found = graph.read(path)
    return found.nodes if found else []


def findings(memory: Memory) -> list[graph.Node]:
    return [node for node in nodes(memory.store.graph) if node.type in NODE_TYPES.values()]


def distilled(memory: Memory) -> str:
    """All that the distilled files say, names and index lines included."""
    files = [Path(agent.path) for agent in memory.notes.distill().agents if agent.path]
    return "\0".join(
        f"{node.name}\0{node.description}" for path in files for node in nodes(memory.root / path)
    )


def quoted(memory: Memory) -> set[str]:
    """The findings whose text stands in a distilled file. An index line holds a title alone."""
    agents = [agent.key for agent in memory.notes.distill().agents if agent.path]
    lists = [one for key in agents for one in read_members(memory.store, key).values()]
    return {ref.node_id for one in lists for ref in set(one.members) - set(one.demoted)}


def kept(misses: bool) -> None:
    rows = {}
    for name, prose in PROSE_CHARS.items():
        with workspace.corpus(name) as memory:
            texts = [node.description for node in findings(memory)]
            layers = {"L0": "\0".join(texts), "distilled": distilled(memory)}
            memory.agents.init()
            layers["organised"] = distilled(memory)
        row = rows[name] = Counter(findings=len(texts), chars=sum(map(len, texts)), prose=prose)
        for lesson in lessons(name):
            carried = [layer for layer, text in layers.items() if lesson.carried_by(text)]
            row.update(["lessons", *carried])
            if misses and len(carried) < len(layers):
                print(f"in {', '.join(carried) or 'neither'}: {lesson.lesson}")
    print(
        f"{'corpus':16}{'lessons':>8}{'in L0':>8}{'distilled':>11}{'organised':>11}"
        f"{'findings':>10}{'of prose':>10}"
    )
    for name, row in (rows | {"all": sum(rows.values(), Counter[str]())}).items():
        shares = f"{row['L0'] / row['lessons']:8.0%}{row['distilled'] / row['lessons']:11.0%}"
        shares += f"{row['organised'] / row['lessons']:11.0%}"
        print(f"{name:16}{row['lessons']:8}{shares}{row['findings']:10}{row['chars'] / row['prose']:10.0%}")


def stating(label: dict, rules: list[graph.Node], days: list[str]) -> list[bool]:
    """Whether each finding that states a labelled rule is live. It has the label's session and key words."""
    quoted = re.findall(r"'([^']+)'", label["text"])[:1]
    named = re.findall(
        r"comment|docstring|annotat|assert|\btry|digit|snake|camel|upper", label["text"].lower()
    )
    subject = re.findall(r"(?:variable|function|method|attribute|argument|class)(?= names)", label["text"])
    patterns = [rf"(?<!\w){re.escape(value)}(?!\w)" for value in quoted] + named + subject
    return [
        "status" not in rule.metadata
        for rule in rules
        if rule.metadata["first_seen_at"].startswith(days[label["session"]])
        and all(re.search(pattern, rule.description, re.IGNORECASE) for pattern in patterns)
    ]


def changed_rules(misses: bool) -> None:
    count: Counter[str] = Counter()
    for path in sorted((RECALL / "memorycode").glob("*.json")):
        data = json.loads(path.read_bytes())
        turns = ([(turn["role"], turn["text"]) for turn in session] for session in data["sessions"])
        with workspace.dialogue(turns) as memory:
            every = nodes(memory.store.graph)
        days = sorted(node.metadata["started_at"][:10] for node in every if node.type == "Session")
        rules = [node for node in every if node.type == NODE_TYPES["rule"]]
        for rule in data["rules"]:
            current = stating(rule["current"], rules, days)
            if rule["outdated"]:
                right = any(current) and not any(any(stating(old, rules, days)) for old in rule["outdated"])
                count.update(changed=1, current=right)
            else:
                right = any(current)
                count.update(unchanged=1, found=bool(current), hidden=bool(current) and not right)
            if misses and not right:
                print(f"{path.name}: {rule}")
    print(
        f"MemoryCode, changed rules: {count['current']} of {count['changed']} have only the current one live"
    )
    print(
        f"MemoryCode, unchanged rules: {count['found']} of {count['unchanged']} found, "
        f"{count['hidden']} wrongly superseded"
    )


def sample(seed: int) -> None:
    statements = []
    for name in RECORDED_IN:
        with workspace.corpus(name) as memory:
            shown = quoted(memory)
            statements += {node.description: node for node in findings(memory) if node.id in shown}.values()
    for number, node in enumerate(random.Random(seed).sample(statements, 100), 1):
        print(f"{number}. [{node.metadata['kind']} {node.metadata['confidence']:.2f}] {node.description}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--sample", type=int, metavar="SEED")
    options = parser.parse_args()
    if options.sample is not None:
        sample(options.sample)
    else:
        kept(options.misses)
        changed_rules(options.misses)


if __name__ == "__main__":
    main()
