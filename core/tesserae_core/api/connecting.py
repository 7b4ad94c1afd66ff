"""Bringing the memory to the agents through a harness's project settings."""

from tesserae_core.api.briefing import Briefing
from tesserae_core.api.section import Section
from tesserae_core.ops.connect import plans
from tesserae_core.ops.connect.plans import Plan
from tesserae_core.store.gate import gate


class Connecting(Section):
    def plan(self, harness: str, *, remove: bool = False) -> Plan:
        """The edits that would connect a harness, or disconnect it. Nothing is written."""
        return plans.plan(self.store, harness, remove=remove)

    def apply(self, plan: Plan) -> None:
        """Make the edits, unless a file has changed since they were planned."""
        plans.apply(self.store, plan)
        if plan.harness != "opencode":
            return
        if not plan.remove:
            Briefing(self.store).keep_file()
        elif plan.changes and self.store.brief.exists():
            with gate(self.store):
                self.store.brief.unlink(missing_ok=True)
