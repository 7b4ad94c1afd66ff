"""What the reader recalls of a thread between readings: ids and offsets, never text."""

from msgspec import Struct


class State(Struct, omit_defaults=True):
    thread: str = ""
    lineage: str = ""
    """The oldest ancestor named. Turn ids start from it, so that a fork's copies keep the parent's ids."""
    cwd: str = ""
    at: int = 0
    turn: str = ""
    subagent: bool = False
    paginated: bool = False
    own_from: int | None = None
    """The ordinal at which a fork's replay of its parent ends."""
    replaying: bool = False
    outside: bool = False
    unpaired: int | None = None
    """The offset of the latest prompt, until it has been met both as an event and as the model's copy."""
    replies: dict[str, str] = {}
    """The kind of each reply since that prompt, by its id."""
    prompts: list[str] = []
    """The turns that a rollback counts back over."""
    prompt_count: int = 0
    calls: dict[str, int] = {}
    """The offsets of the calls that await a result."""
    processes: dict[str, str] = {}
    """The call that started each process still running."""
    printed: dict[str, list[int]] = {}
    """The offsets of what each such call has printed so far."""
    spawns: dict[str, int] = {}
    """The offset of the call that started each sub-agent."""
    reports: set[str] = set()
