"""Who a thread works for, and what sub-agents hand back."""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.json import Decoder

from tesserae_core.transcripts.readers.codex.rollout import Payload
from tesserae_core.transcripts.readers.lines import decode

DEFAULT_ROLE = "default"
NOTIFICATION = "<subagent_notification>"

_HOUSEKEEPING = ("compact", "memory_consolidation", "guardian", "internal")
_ENCRYPTED = "gAAAAA"


class Origin(NamedTuple):
    subagent: bool = False
    role: str | None = None
    parent: str | None = None
    housekeeping: bool = False
    """The harness ran this thread for itself."""


class _Spawn(Struct):
    parent_thread_id: str | None = None
    agent_role: str | None = None
    agent_type: str | None = None


class _Subagent(Struct):
    thread_spawn: _Spawn | None = None
    other: str | None = None


class _Source(Struct):
    subagent: str | _Subagent | None = None
    internal: Any = None


class _Status(Struct):
    agent_id: str | None = None
    agent_path: str | None = None
    status: Any = None
    previous_status: Any = None


class _Finding(Struct):
    title: str = ""
    body: str = ""


class _Review(Struct):
    findings: list[_Finding]
    overall_explanation: str = ""


_source = Decoder[str | _Source | None](str | _Source | None)
_status = Decoder(_Status)
_review = Decoder(_Review)


def origin(meta: Payload) -> Origin:
    source = decode(meta.source, _source)
    if not isinstance(source, _Source):
        return Origin(housekeeping=source in _HOUSEKEEPING)
    if source.subagent is None:
        return Origin(housekeeping=source.internal is not None)
    kind = _Subagent(other=source.subagent) if isinstance(source.subagent, str) else source.subagent
    spawn = kind.thread_spawn or _Spawn()
    role = spawn.agent_role or spawn.agent_type or meta.agent_role or kind.other
    return Origin(True, role, spawn.parent_thread_id or meta.parent_thread_id, kind.other in _HOUSEKEEPING)


def spawned(output: str) -> str | None:
    return (decode(output.encode(), _status) or _Status()).agent_id


def reports(output: str, target: str | None = None) -> dict[str, str]:
    """Final messages by thread, from a notification or the result of waiting for or closing an agent."""
    body = output.strip().removeprefix(NOTIFICATION).removesuffix("</subagent_notification>")
    told = decode(body.encode(), _status) or _Status()
    thread = told.agent_id or told.agent_path or target
    statuses = {thread: told.status or told.previous_status} if thread else told.status
    if not isinstance(statuses, dict):
        return {}
    # An agent known only by a path such as `/root/tests` cannot be joined to its thread.
    return {
        thread: status["completed"]
        for thread, status in statuses.items()
        if "/" not in thread and isinstance(status, dict) and isinstance(status.get("completed"), str)
    }


def readable(text: str) -> str:
    """A review's verdict is JSON, and newer versions encrypt a sub-agent's task."""
    if text.startswith(_ENCRYPTED) and " " not in text:
        return ""
    if text.startswith("{") and (review := decode(text.encode(), _review)):
        findings = [f"- {finding.title}: {finding.body}" for finding in review.findings]
        return "\n\n".join([*findings, review.overall_explanation]).strip()
    return text
