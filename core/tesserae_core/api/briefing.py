"""The short brief that a starting session or sub-agent is given."""

from tesserae_core.api.section import Section
from tesserae_core.compile.opening import open_index
from tesserae_core.org.keys import DEFAULT_ROLE, USUAL_ACCOUNT, account_of, make_key
from tesserae_core.org.roles import Assigner, Origin
from tesserae_core.recall import brief
from tesserae_core.recall.brief import Brief


class Briefing(Section):
    """A brief is pushed, not asked for, so it counts as no read: else its items would keep their places."""

    def compose(self, agent: str | None = None, *, own: bool = False) -> Brief:
        """From the agent's view, or with none from the whole project's."""
        with open_index(self.store) as index:
            if agent is None:
                return brief.for_project(index)
            chart = index.chart(self.store)
            return brief.for_agent(self.store, index, chart, chart.resolve(agent, root=True), own=own)

    def for_subagent(self, harness: str, type_: str) -> Brief:
        """From the own memory of the agent that a sub-agent of this type will be. A new one has none."""
        with open_index(self.store) as index:
            chart = index.chart(self.store)
            assigner = Assigner(chart.registry)
            accounts = [
                USUAL_ACCOUNT,
                *(account_of(key) for key in chart.keys if key not in chart.teammates),
            ]
            keys = (assigner.key_for(Origin(harness, account, type_, "", "", "")) for account in accounts)
            key = next(
                (key for key in keys if key in chart), make_key(harness, USUAL_ACCOUNT, type_ or DEFAULT_ROLE)
            )
            return brief.compose(index, key, [key])

    def keep_file(self) -> None:
        """Write the project's brief to `brief.md` in the store.

        Every refresh and edit then keeps it current.
        """
        from tesserae_core.store.gate import gate

        with gate(self.store):
            brief.update_file(self.store, create=True)
