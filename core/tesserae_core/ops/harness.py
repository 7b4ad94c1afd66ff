"""An agent's harness folder: settings that reach its view alone, and its purpose."""

from pathlib import Path

from msgspec import Struct

from tesserae_core.compile.opening import open_index
from tesserae_core.distill.model import PROFILE
from tesserae_core.ops.connect import entries, files
from tesserae_core.store import atomic, graph
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store


class AgentHarness(Struct):
    agent: str
    folder: Path
    settings: dict[str, Path]
    """By harness."""
    purpose: Path
    seeded: bool
    """Whether `purpose.md` was written just now."""


def write_harness(store: Store, key: str) -> AgentHarness:
    """Run again, it updates our server in each file and keeps all else."""
    _resolved(store, key)  # an unknown agent leaves no store behind
    with gate(store):
        key, label = _resolved(store, key)
        folder = store.agent_folder(key) / "harness"
        changes = []
        for name, harness in entries.HARNESSES.items():
            entries.refuse_expanded(store, name, key)
            changes.append(files.adding(folder, harness.server_file, [entries.server(store, name, key)]))
        for change in changes:
            atomic.write(folder / change.name, (change.after or "").encode())
        purpose = folder / "purpose.md"
        if seeded := not purpose.exists():
            atomic.create(purpose, _purpose(store, key, label).encode())
    settings = {name: folder / harness.server_file for name, harness in entries.HARNESSES.items()}
    return AgentHarness(key, folder, settings, purpose, seeded)


def _resolved(store: Store, typed: str) -> tuple[str, str]:
    with open_index(store) as index:
        chart = index.chart(store)
    key = chart.resolve(typed)
    return key, chart.label(key)


def _purpose(store: Store, key: str, label: str) -> str:
    distilled = graph.read(store.distilled(key))
    nodes = distilled.nodes if distilled else []
    profile = [node.description for node in nodes if node.type == PROFILE and node.description]
    paragraphs = [
        f"# {label}",
        f"You are this project's {label} agent.",
        *profile,
        f"Your memory is on the `{entries.NAME}` MCP server. Search it before you start a task.",
    ]
    return "\n\n".join(paragraphs) + "\n"
