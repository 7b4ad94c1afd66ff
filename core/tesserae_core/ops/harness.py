"""An agent's harness folder: settings that reach its view alone, and its purpose."""

import re
from pathlib import Path

from msgspec import Struct

from tesserae_core.compile.opening import chart_of
from tesserae_core.distill.files import read_distilled
from tesserae_core.ops.connect import entries, files
from tesserae_core.store import atomic, documents
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store

_SEEDED = r"(?m)^(Knows about|Code|Files): .*\n?"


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


def reseed_purpose(store: Store, key: str) -> None:
    """After a session is purged: the lines that came from the profile follow it, and the user's stay."""
    path = store.agent_folder(key) / "harness" / "purpose.md"
    if (text := documents.read_text(path)) is not None:
        now = {
            line.partition(": ")[0]: f"{line}\n" for part in _profile(store, key) for line in part.split("\n")
        }
        atomic.write(path, re.sub(_SEEDED, lambda line: now.get(line[1], ""), text).encode())


def _profile(store: Store, key: str) -> list[str]:
    distilled = read_distilled(store, key)
    return [distilled.profile.text] if distilled and distilled.profile.text else []


def _resolved(store: Store, typed: str) -> tuple[str, str]:
    chart = chart_of(store)
    key = chart.resolve(typed)
    return key, chart.label(key)


def _purpose(store: Store, key: str, label: str) -> str:
    paragraphs = [
        f"# {label}",
        f"You are this project's {label} agent.",
        *_profile(store, key),
        f"Your memory is on the `{entries.NAME}` MCP server. Search it before you start a task.",
    ]
    return "\n\n".join(paragraphs) + "\n"
