"""What makes this user's agents theirs in a shared repository, and brings that back after `git clean`."""

from tesserae_core.org.keys import ROOT, USUAL_ACCOUNT, account_of
from tesserae_core.org.registry import Entry, Registry, write_registry
from tesserae_core.org.teammates import find_teammates
from tesserae_core.store import archives, atomic, documents
from tesserae_core.store.paths import DISTILLED, IGNORE_ALL, MEMBERS, Store


def show_to_git(store: Store, account: str) -> None:
    folders = f"!/agents/*+{account}+*/"
    rules = f"!/agents/\n{folders}\n{folders}{DISTILLED}\n{folders}{MEMBERS}\n"
    atomic.write(store.ignore_file, IGNORE_ALL + rules.encode())


def restore(store: Store) -> None:
    """A clean takes the registry and leaves the tracked files, which would then pass for a teammate's.

    Hold the gate.
    """
    if store.registry.exists() or not (account := archives.read_card(store.archive).shared_as):
        return
    own = {one.key: one for one in find_teammates(store, (), ()) if account_of(one.key) == account}
    if own:
        show_to_git(store, account)
    entries = {key: Entry(one.label, one.parent if one.parent in own else ROOT) for key, one in own.items()}
    write_registry(store, Registry(documents.VERSION, entries, {USUAL_ACCOUNT: account}))
