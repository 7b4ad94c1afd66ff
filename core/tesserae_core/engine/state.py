"""What an engine shows of itself, to the app that runs it and to any that follows it."""

from typing import Literal

from msgspec import Struct, field

from tesserae_core.engine.schedule import Countdown, Options
from tesserae_core.words import count

Trigger = Literal["idle", "ceiling", "asked"]
Step = Literal["refresh", "compress", "fade", "associate"]


class Outcome(Struct):
    """What one sleep cycle did."""

    trigger: Trigger
    skipped: str | None = None
    """Why no step ran."""
    agents: int = 0
    """How many distilled files changed."""
    added: int = 0
    """Notes that are new, or whose cluster grew."""
    folded: int = 0
    absorbed: int = 0
    demoted: int = 0
    promoted: int = 0
    links: int = 0
    llm_calls: int = 0
    failures: list[str] = []

    @property
    def summary(self) -> str:
        """Such as `3 notes, 2 links`."""
        if self.skipped:
            return f"skipped: {self.skipped}"
        things = {"note": self.added, "link": self.links, "failure": len(self.failures)}
        moves = {"folded": self.folded, "absorbed": self.absorbed, "demoted": self.demoted}
        parts = [count(many, noun) for noun, many in things.items() if many]
        parts += [f"{many} {verb}" for verb, many in moves.items() if many]
        return ", ".join(parts) or ("notes brought up to date" if self.agents else "nothing new")


class State(Struct, kw_only=True):
    mode: Literal["running", "following", "stopped"] = "stopped"
    """`following`: another process runs the engine, and the rest is what that one published."""
    pid: int | None = None
    options: Options = field(default_factory=Options)
    countdown: Countdown | None = None
    """None where the engine is stopped or its cycle is off."""
    step: Step | None = None
    outcome: Outcome | None = None
    """The last cycle's."""
    cycles: int = 0
    revision: int = 0
    """Changes whenever a recompile or a cycle may have changed what a screen shows."""
    distillation: bool = False
    embeddings: bool = False
    waiting: bool = False
    """Whether the project has no transcripts yet."""
    problem: str | None = None
    """Why the last recompile failed or found nothing, and the next step."""
