"""Sharing through git: each person's agents take a personal account, so no two write one file."""

import re
import subprocess

from msgspec import Struct

from tesserae_core.compile.opening import chart_of
from tesserae_core.errors import InputError
from tesserae_core.ops.rename import rename
from tesserae_core.org import changes
from tesserae_core.org.keys import USUAL_ACCOUNT, account_of
from tesserae_core.org.shared import show_to_git
from tesserae_core.store import archives, atomic
from tesserae_core.store.config import read_user_config
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import IGNORE_ALL, Store

_ACCOUNT = r"[a-z0-9][a-z0-9_-]{0,39}"


class Sharing(Struct):
    account: str
    files: list[str]
    """What git can now see, from the top of the project."""
    warnings: list[str]


def share(store: Store, account: str | None = None) -> Sharing:
    store.refuse_unsafe()
    if not store.folder.is_relative_to(store.root) or _git(store, "rev-parse", "--git-dir") is None:
        raise InputError(f"{store.folder} is not in a git repository, and git is what carries shared memory.")
    with gate(store):
        chart = chart_of(store)
        card = archives.read_card(store.archive)
        current = chart.registry.accounts.get(USUAL_ACCOUNT) or read_user_config().account or USUAL_ACCOUNT
        account = account or card.shared_as or _suggest(store, current)
        if account == USUAL_ACCOUNT or not re.fullmatch(_ACCOUNT, account):
            raise InputError(
                f'"{account}" cannot be a personal account. Give up to 40 lower-case letters, digits, '
                "- or _: tesserae share NAME"
            )
        if account != card.shared_as and account in map(account_of, chart.teammates):
            raise InputError(
                f'The account "{account}" is already shared from another clone, whose files would be '
                f"overwritten. Choose another, such as: tesserae share {account}-2"
            )
        moves, registry = changes.rename_account(chart, {USUAL_ACCOUNT, current}, account)
        rename(store, moves, registry)
        card.shared_as = account
        archives.write_card(store.archive, card)
        show_to_git(store, account)
    files = visible_to_git(store)
    others = sorted(
        {account_of(moves.get(key, key)) for key in chart.keys if key not in chart.teammates} - {account}
    )
    warnings = [
        f'Agents of the account "{other}" stay private. Rename them to share them.' for other in others
    ]
    if _git(store, "check-ignore", str(store.agents)):
        warnings.append(f"A .gitignore above {store.folder.name}/ hides it. Remove that rule to share.")
    elif not files:
        warnings.append("Nothing is distilled yet. Run: tesserae distill")
    return Sharing(account, files, warnings)


def stop(store: Store) -> list[str]:
    """Hide the store from git again, and return the files that git still tracks."""
    with gate(store):
        atomic.write(store.ignore_file, IGNORE_ALL)
    return visible_to_git(store)


def visible_to_git(store: Store) -> list[str]:
    listed = _git(store, "ls-files", "-z", "--cached", "--others", "--exclude-standard", str(store.folder))
    return sorted(filter(None, (listed or "").split("\0")))


def _suggest(store: Store, current: str) -> str:
    if current != USUAL_ACCOUNT:
        return current
    address = (_git(store, "config", "user.email") or "").partition("@")[0]
    return re.sub(r"[^a-z0-9_]+", "-", address.lower()).strip("-_")[:40] or USUAL_ACCOUNT


def _git(store: Store, *arguments: str) -> str | None:
    """What git printed, or None if it failed or is not installed."""
    command = (
        ["git", "--literal-pathspecs", *arguments] if arguments[0] == "ls-files" else ["git", *arguments]
    )
    try:
        done = subprocess.run(
            command, cwd=store.root, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError:
        return None
    return None if done.returncode else done.stdout.strip()
