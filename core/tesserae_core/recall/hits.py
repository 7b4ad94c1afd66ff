"""Showing a node: where it came from, and what a reader should know before trusting it."""

import shlex

from tesserae_core.instants import to_iso
from tesserae_core.limits import HIT_CHARS
from tesserae_core.recall.gathering import pieces
from tesserae_core.recall.items import Item
from tesserae_core.recall.results import Explanation, Hit, Label, Member
from tesserae_core.recall.scope import Scope
from tesserae_core.words import clip, one_line

_TITLE_CHARS = 80


class Presenter:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._behind: dict[str, bool] = {}

    def hit(self, item: Item, score: float = 0.0, text: str | None = None) -> Hit:
        text = clip(item.text.strip(), HIT_CHARS) if text is None else text
        title = item.title or one_line(pieces(text)[0], _TITLE_CHARS)
        row = self.scope.db.execute("SELECT native FROM sessions WHERE no = ?", (item.session,)).fetchone()
        timestamp = to_iso(item.at) if item.no > 0 or item.session else None
        return Hit(
            *(item.id, item.type, item.agent, title, text, round(score, 4)),
            *(row and row[0], timestamp, item.kind, self.labels(item)),
        )

    def labels(self, item: Item) -> list[Label]:
        if item.is_distilled:
            stale = self._is_behind(item.agent)
            marks: dict[Label, bool] = {"stale": stale, "fallback": item.quality == "fallback"}
        else:
            marks = {
                "pinned": item.pinned,
                "agent-written": item.kind == "memo" and item.speaker == "agent",
                "superseded": item.status == "superseded",
                "absorbed": item.id in self.scope.absorbed,
            }
        return [label for label, applies in marks.items() if applies]

    def _is_behind(self, agent: str) -> bool:
        """Whether the agent has worked, or been corrected, since it was last distilled."""
        from tesserae_core.distill.watermarks import own_mark, read_watermark

        if agent not in self._behind:
            own = self.scope.totals.get(agent)
            if mark := read_watermark(self.scope.store, agent):
                self._behind[agent] = mark.own != own_mark(own)
            else:
                self._behind[agent] = bool(own and own.clock > self.scope.through.get(agent, own.clock))
        return self._behind[agent]

    def missing(self) -> list[str]:
        """The members that have something to distil and no file."""
        scope = self.scope
        return [
            key
            for key in scope.members
            if key not in scope.through
            and any(
                one in scope.totals or one in scope.chart.teammates
                for one in (key, *scope.chart.beneath(key))
            )
        ]

    def warnings(self) -> list[str]:
        lacking = [] if self.scope.raw else self.missing()
        return [
            *(
                f"{key} has no distilled file, so this view lacks it. "
                f"Run: tesserae distill --agent {shlex.quote(key)}"
                for key in lacking
            ),
            *self.scope.warnings,
        ]

    def explanation(self) -> Explanation:
        from tesserae_core.distill.status import freshness

        scope = self.scope
        states = freshness(scope.store, scope.index, scope.chart)
        counts = dict(
            scope.shelf.execute(
                "SELECT file, count(*) FROM nodes "
                "WHERE quality IS NOT NULL AND kind NOT IN ('index', 'activity') GROUP BY 1"
            )
        )
        members = [
            Member(
                key,
                scope.chart.label(key),
                to_iso(scope.through[key]) if key in scope.through else None,
                states[key].state,
                counts.get(key, 0),
            )
            for key in scope.members
        ]
        return Explanation(scope.name, scope.mode, members, self.missing(), self.warnings())
