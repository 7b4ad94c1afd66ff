"""Agent keys: `harness:account:role`, where the role may hold anything printable."""

from collections.abc import Collection

from tesserae_core.errors import InputError
from tesserae_core.ids import node_id
from tesserae_core.limits import KEY_CHARS

ROOT = "org:root"
ORG = "org"
"""Names the root, and so the view of every distilled file."""

HARNESSES = ("claude-code", "codex", "gemini", "opencode")
USUAL_ACCOUNT = "me"
DEFAULT_ROLE = "default"


def make_key(harness: str, account: str, role: str) -> str:
    return f"{harness}:{account}:{role}"[:KEY_CHARS]


def role_of(key: str) -> str:
    return ORG if key == ROOT else key.split(":", 2)[-1]


def account_of(key: str) -> str:
    return key.split(":", 2)[1]


def agent_id(key: str) -> str:
    return node_id("Agent", key)


def is_key(text: str) -> bool:
    parts = text.split(":", 2)
    return len(parts) == 3 and all(parts) and len(text) <= KEY_CHARS


def complete(typed: str, beside: str, accounts: Collection[str]) -> str:
    """A new key from what was typed. A role alone takes its harness and account from `beside`."""
    typed = typed.strip()
    if not typed or not typed.isprintable():
        raise InputError("An agent's name must be printable text on one line, and not empty.")
    if typed in (ORG, ROOT):
        raise InputError(f'"{typed}" names the top of the org. Choose another name.')
    head = typed.split(":", 2)
    whole = len(head) > 1 and (head[0] in HARNESSES or (len(head) == 3 and head[1] in accounts))
    key = typed if whole else ":".join([*beside.split(":", 2)[:2], typed])
    if len(key) > KEY_CHARS:
        raise InputError(f"An agent's key may have at most {KEY_CHARS} characters.")
    if not is_key(key):
        raise InputError(f'"{typed}" is not a whole key. Give harness:account:role, or the role alone.')
    return key
