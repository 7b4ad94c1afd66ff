"""What the reader recalls between two readings of a file: ids, roles and hashes."""

from msgspec import Struct


class Call(Struct, array_like=True):
    """A tool call that awaits its result."""

    tool: str
    at: int
    detail: str = ""
    """A sub-agent's role, the path that an edit changes, or the task whose output is asked for."""
    prompt_hash: str = ""
    run: str = ""
    """The name under which a sub-agent's records were filed before its result came."""


class State(Struct):
    key: str = ""
    """The session that the file's own turns go to. It is known once a record has given a `cwd`."""
    native: str = ""
    cwd: str = ""
    at: int = 0
    outside: bool = False
    """Whether the latest record with a `cwd` lay outside the project."""
    ignored: bool = False
    """Whether the file is a harness's warm-up run."""
    prompted: bool = False
    calls: dict[str, Call] = {}
    background: dict[str, str] = {}
    """The session that each launched sub-agent's report goes to, by its agent id."""
    chains: dict[str, str] = {}
    """The sub-agent of each inline record, by its uuid and by its agent id."""
    chain: str = ""
    """The sub-agent of the latest inline record."""
    agents: set[str] = set()
    """The sub-agents that a result has been joined to."""
    prompts: dict[str, str] = {}
    """The prompt that follows each record. A second one in the same place is a rewind."""
