"""Planning and writing agents' files. Hold the gate, unless only planning."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

import msgspec

from tesserae_core.compile.index import Index
from tesserae_core.distill import files, ledger, watermarks
from tesserae_core.distill.assembly import Assembled, assemble
from tesserae_core.distill.cache import Cache
from tesserae_core.distill.minting import Entry
from tesserae_core.distill.model import Distilled, Kept, Making, Note
from tesserae_core.distill.plan import Plan
from tesserae_core.distill.prior import Prior, load_prior
from tesserae_core.distill.results import AgentResult, Options, Status
from tesserae_core.distill.topics import TOPICS, table_of_contents
from tesserae_core.distill.watermarks import Watermark
from tesserae_core.errors import StoreError
from tesserae_core.events import Notice, Report
from tesserae_core.store import atomic
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import Access, open_sidecar


class Writer:
    """`purged` are sessions that were deleted here, and `leaked` is a string that was."""

    def __init__(
        self,
        store: Store,
        index: Index,
        report: Report,
        *,
        dry: bool = False,
        purged: Collection[str] = (),
        leaked: str = "",
    ) -> None:
        self.store, self.index, self.report = store, index, report
        self.dry, self.purged, self.leaked = dry, purged, leaked
        self.chart, self.totals = index.chart(store), index.agents()
        self.keys = [key for key in self.chart.leaves_first() if key not in self.chart.teammates]
        self.marks = {key: watermarks.read_watermark(store, key) for key in self.keys}
        self.cache = Cache(store, report, writable=not dry)

    @cached_property
    def _reads(self) -> dict[str, Access]:
        with open_sidecar(self.store) as sidecar:
            return sidecar.accesses()

    def is_current(self, key: str) -> bool:
        return watermarks.is_current(self.store, self.chart, key, self.totals.get(key), self.marks)

    def plan(self, key: str, options: Options, recipe: str = "", *, as_before: bool = False) -> Plan:
        """With no `recipe`, replies are looked up under the last one, so paid notes outlast a free run.

        `as_before` covers the stretch of time that the file covered.
        """
        prior = load_prior(self.store, key, self.report, mend=not self.dry)
        if options.full:
            prior.making = Making(inherited=prior.making.inherited)
        until = prior.making.clock if as_before and prior.members else None
        plan = Plan(self.index, key, prior, self._reads, until)
        if recipe := recipe or prior.making.recipe:
            plan.recall(recipe, self.cache, options)
        return plan

    def write(self, plan: Plan, model: str, guidance: str) -> AgentResult:
        """`model` and `guidance` are what the watermark will vouch for."""
        key, prior = plan.key, plan.prior
        reports = [one for one in map(self._report_file, self.chart.reports(key)) if one.file]
        inherited = prior.inheritance(key, self.index, self.purged)
        clean = [entry for entry in inherited if not self._leaks(entry.node)]
        if key not in self.totals and not reports:
            if self._is_cloned(plan, inherited):
                return described(self.store, key, "skipped")
            if not clean:
                return self.remove(key)
        made = assemble(plan, self.chart, reports, clean)
        data = files.encode_distilled(made.file)
        made.file.chars = len(data.decode())
        changed = atomic.write(self.store.members(key), files.encode_members(made.members, made.making))
        changed |= atomic.write(self.store.distilled(key), data)
        if (contents := self.store.agent_folder(key) / TOPICS).exists():
            atomic.write(contents, table_of_contents(made.file).encode())
        with open_sidecar(self.store, write=True) as sidecar:
            actions = Counter(entry.action for entry in ledger.record(sidecar, plan, made))
        mark = self.marks[key] = self._watermark(plan, made, model, guidance)
        watermarks.write_watermark(self.store, key, mark)
        result = described(self.store, key, "written" if changed else "unchanged", mark)
        before = {note.id for note in prior.file.notes} if prior.file else set()
        result.added = sum(note.is_knowledge and note.id not in before for note in made.file.notes)
        result.folded, result.cached = plan.folded, plan.cached
        result.absorbed, result.demoted, result.promoted = (
            actions["absorbed"],
            actions["demoted"],
            actions["promoted"],
        )
        return result

    def remove(self, key: str) -> AgentResult:
        """Nothing is left of what the agent's file was made from."""
        folder = self.store.agent_folder(key)
        for path in (self.store.distilled(key), self.store.members(key), folder / TOPICS):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
        watermarks.drop_watermark(self.store, key)
        self.marks[key] = None
        return AgentResult(key, "empty")

    def _is_cloned(self, plan: Plan, inherited: list[Entry]) -> bool:
        """Such a file is left as it is, unless it has the wrong name or holds the leaked string."""
        prior = plan.prior
        if not prior.file or prior.file.key != plan.key or self._leaks(prior.file):
            return False
        return bool(inherited) or not prior.was_made_here(self.store, self.index, self.purged)

    def _leaks(self, item: Distilled | Note | Kept) -> bool:
        encode = msgspec.json.encode
        return bool(self.leaked) and encode(self.leaked)[1:-1] in encode(item)

    def _report_file(self, key: str) -> Prior:
        """It may be a teammate's, which is not ours to mend: what cannot be carried is left out."""
        try:
            prior = load_prior(self.store, key, self.report, mend=False)
        except StoreError as error:
            self.report(Notice(f"{error} Its manager goes without it.", "warning", key))
            return Prior()
        if prior.file:
            prior.file.notes = [one for one in prior.file.notes if not self._leaks(one)]
            prior.file.findings = [one for one in prior.file.findings if not self._leaks(one)]
        return prior

    def _watermark(self, plan: Plan, made: Assembled, model: str, guidance: str) -> Watermark:
        store, key, notes = self.store, plan.key, made.file.notes
        return Watermark(
            own=watermarks.own_mark(self.totals.get(key)) if plan.is_whole else "in part",
            setting=watermarks.setting_mark(self.chart, key),
            guidance=guidance,
            reports=watermarks.reports_mark(store, self.chart, key, self.marks),
            model=model,
            findings=len(plan.live),
            chars=sum(len(finding.text) for finding in plan.live),
            file=watermarks.stamp(store.distilled(key)),
            members=watermarks.stamp(store.members(key)),
            file_chars=made.file.chars,
            notes=sum(note.is_knowledge for note in notes),
            fallbacks=len(made.making.fallbacks),
            pending=len(plan.questions) if model else 0,
            distilled_through=made.file.distilled_through,
        )


def described(store: Store, key: str, status: Status, mark: Watermark | None = None) -> AgentResult:
    path = str(store.distilled(key))
    if mark:
        return AgentResult(key, status, mark.notes, mark.fallbacks, mark.file_chars, path, mark.pending)
    if file := files.read_distilled(store, key):
        return AgentResult(key, status, sum(note.is_knowledge for note in file.notes), 0, file.chars, path)
    return AgentResult(key, "empty")
