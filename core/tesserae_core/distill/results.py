"""What a distillation is asked to do, and what it, its estimate and lint answer."""

from typing import Literal

from msgspec import Struct

from tesserae_core.distill.model import NoteKind, Quality

Status = Literal["written", "unchanged", "skipped", "empty", "failed"]
"""`skipped`: the agent's inputs had not changed. `unchanged`: they had, and gave the same bytes."""


class Options(Struct, frozen=True, kw_only=True):
    agent: str | None = None
    """One agent alone, by key or role."""
    max_llm_calls: int | None = None
    retry_fallbacks: bool = False
    full: bool = False
    jobs: int = 1
    extractive: bool = False
    """Make no call, though a provider is set up. Notes that it wrote before are kept."""


class AgentResult(Struct):
    key: str
    status: Status
    notes: int = 0
    fallbacks: int = 0
    chars: int = 0
    path: str | None = None
    pending: int = 0
    """Clusters left extractive by the cap or the circuit breaker. The next run takes them up."""
    added: int = 0
    """Notes that the file did not hold before."""
    folded: int = 0
    cached: int = 0
    absorbed: int = 0
    demoted: int = 0
    promoted: int = 0
    error: str | None = None


class Result(Struct):
    llm_calls: int = 0
    agents: list[AgentResult] = []
    provider: str | None = None
    """`provider:model`, or None where the notes are extractive."""
    input_tokens: int = 0
    output_tokens: int = 0
    accepted: int = 0
    refused: int = 0
    failed: int = 0
    """Clusters whose reply passed the checks, did not pass them, or never came."""
    stopped: str | None = None
    """Why clusters are pending."""


class AgentEstimate(Struct):
    key: str
    status: Literal["due", "skipped", "empty"]
    clusters: int = 0
    cached: int = 0
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Estimate(Struct):
    """Without retries, and before the cap."""

    provider: str | None
    """`provider:model`, or None where the run is extractive and free."""
    calls: int
    input_tokens: int
    output_tokens: int
    max_llm_calls: int | None
    agents: list[AgentEstimate]


class Problem(Struct):
    code: str
    severity: Literal["info", "warning", "error"]
    agent: str
    message: str


class Topic(Struct):
    id: str
    title: str
    kind: NoteKind
    quality: Quality
    agent: str
    member_count: int


class Topics(Struct):
    agent: str
    path: str | None
    """Where `topics.md` lies; None for a teammate's agent or a read-only store."""
    markdown: str
    topics: list[Topic]
