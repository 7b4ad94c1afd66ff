"""The forget ledger's new entries.

They are found by comparing a file with the ledger, not with the file before it, so a run that was killed
between the two writes neither loses an entry nor makes one twice.
"""

from typing import Literal

from tesserae_core.distill.assembly import Assembled
from tesserae_core.distill.model import NOTE
from tesserae_core.distill.plan import Plan
from tesserae_core.store.sidecar import LedgerEntry, Sidecar

Action = Literal["promoted", "demoted", "absorbed"]


def record(sidecar: Sidecar, plan: Plan, made: Assembled) -> list[LedgerEntry]:
    before = {entry.node_id: entry.action for entry in reversed(sidecar.ledger(plan.key))}
    entries = [
        LedgerEntry(plan.key, node, action, reason, made.file.distilled_through)
        for node, (action, reason) in sorted(_standing(plan, made).items())
        if action != before.get(node, "promoted")
    ]
    sidecar.append_ledger(entries)
    return entries


def _standing(plan: Plan, made: Assembled) -> dict[str, tuple[Action, str]]:
    decay = plan.fading.decay
    found: dict[str, tuple[Action, str]] = dict.fromkeys(made.members, ("promoted", "back in the file"))
    for node in decay:
        found[node] = ("promoted", "read again" if node in plan.fading.in_use else "back in the file")
    for line in made.left_out:
        if line.id.startswith(NOTE) or line.id not in decay:
            found[line.id] = ("demoted", "not carried up: no room, or another note has its evidence")
        for node in (ref.node_id for ref in line.members if ref.node_id in decay):
            found[node] = ("demoted", f"no room in the file (decay {decay[node]:.2f})")
    for note, lists in made.members.items():
        for node in (ref.node_id for ref in lists.absorbed if ref.node_id in decay):
            found[node] = ("absorbed", f"covered by {note} (decay {decay[node]:.2f})")
    return found
