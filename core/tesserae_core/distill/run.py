"""A distillation, or its estimate: every agent that is due, leaves first and managers last."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from math import ceil

from tesserae_core.compile import schema
from tesserae_core.compile.compiler import compile_in_memory
from tesserae_core.compile.index import Index
from tesserae_core.compile.opening import open_index
from tesserae_core.distill import files, prompts, tuning, watermarks
from tesserae_core.distill.plan import Plan
from tesserae_core.distill.prompts import Batch
from tesserae_core.distill.results import AgentEstimate, AgentResult, Estimate, Options, Result
from tesserae_core.distill.writer import Writer, described
from tesserae_core.errors import InputError, NothingToReadError, StoreError
from tesserae_core.events import Distilling, Notice, Progress, Report, ignore
from tesserae_core.org.chart import Chart
from tesserae_core.providers.llm import Model, identity
from tesserae_core.store import database
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store

MOST_JOBS = 64


def distill(
    store: Store,
    options: Options,
    model: Model | None,
    report: Report = ignore,
    among: Callable[[Index], Collection[str]] | None = None,
) -> Result:
    """`among` narrows the agents, once it is our turn to write. One agent's failure stops no other."""
    store.refuse_unsafe()
    with open_index(store) as index:
        _Run(Writer(store, index, ignore, dry=True), options, model)  # refuse bad input before any write
    with gate(store, report), open_index(store) as index:
        run = _Run(Writer(store, index, report), options, model)
        _point_out_stray_guidance(store, run.writer.chart, report)
        if among:
            wanted = among(index)
            run.keys = [key for key in run.keys if key in wanted]
        return run.carry_out()


def estimate(store: Store, options: Options, model: Model | None) -> Estimate:
    """It writes nothing, so a missing index is made in memory."""
    with closing(database.peek(store.index, schema.VERSION) or compile_in_memory(store)) as db:
        db.execute("BEGIN")
        return _estimate(_Run(Writer(store, Index(db), ignore, dry=True), options, model))


def _point_out_stray_guidance(store: Store, chart: Chart, report: Report) -> None:
    present = set(store.folder.glob("extraction-guidance-*.md"))
    for path in sorted(present and present - set(map(store.guidance, chart.keys))):
        try:
            meant = store.guidance(chart.resolve(path.stem.removeprefix("extraction-guidance-")))
            advice = f"Name it {meant.name}"
        except InputError as error:
            advice = str(error)
        report(Notice(f"{path} is not used, as its name holds no agent's whole key. {advice}", "warning"))


def _estimate(run: "_Run") -> Estimate:
    store, options, model = run.store, run.options, run.model
    agents: dict[str, AgentEstimate] = {}
    plans = []
    for key in run.keys:
        beneath = run.writer.chart.reports(key)
        changing = any(one in agents and agents[one].status == "due" for one in beneath)
        if not (
            changing or key in run.writer.totals or any(store.distilled(one).exists() for one in beneath)
        ):
            agents[key] = AgentEstimate(key, "skipped" if store.distilled(key).exists() else "empty")
        elif changing or run.is_due(key):
            plan = run.plan(key)
            agents[key] = AgentEstimate(key, "due", len(plan.topics), plan.cached)
            plans += [plan] if model else []
        else:
            agents[key] = AgentEstimate(key, "skipped")
    for batch in run.batches(plans):
        one = agents[batch.agent]
        one.calls += 1
        one.input_tokens += ceil(len(batch.system + batch.prompt) / tuning.CHARS_PER_TOKEN)
        one.output_tokens += tuning.REPLY_TOKENS * len(batch.questions)
    found = list(agents.values())
    return Estimate(
        provider=run.provider or None,
        calls=sum(one.calls for one in found),
        input_tokens=sum(one.input_tokens for one in found),
        output_tokens=sum(one.output_tokens for one in found),
        max_llm_calls=options.max_llm_calls,
        agents=found,
    )


class _Run:
    def __init__(self, writer: Writer, options: Options, model: Model | None) -> None:
        self.writer, self.options, self.model = writer, options, model
        self.store, self.report = writer.store, writer.report
        self.provider = identity(model) if model else ""
        self.keys = self._chosen()
        self.result = Result(provider=self.provider or None)
        self._guidance: dict[str, str] = {}
        self._failed: dict[str, AgentResult] = {}

    def is_due(self, key: str) -> bool:
        mark = self.writer.marks[key]
        if mark is None or self.options.full or not self.writer.is_current(key):
            return True
        unfinished = mark.pending or (mark.fallbacks and self.options.retry_fallbacks)
        return mark.guidance != watermarks.guidance_mark(self.guidance(key)) or bool(
            self.model and (mark.model != self.provider or unfinished)
        )

    def guidance(self, key: str) -> str:
        """Read once, so that an edit during the run leaves the agent stale."""
        if key not in self._guidance:
            self._guidance[key] = watermarks.read_guidance(self.store, key)
        return self._guidance[key]

    def plan(self, key: str) -> Plan:
        if self.model and len(self.guidance(key)) > tuning.GUIDANCE_CHARS:
            raise InputError(
                f"The guidance for {key} is over {tuning.GUIDANCE_CHARS:,} characters, and every call would "
                f"carry it. Shorten {self.store.project_guidance} or {self.store.guidance(key)}."
            )
        recipe = prompts.recipe_of(self.provider, self.guidance(key)) if self.model else ""
        return self.writer.plan(key, self.options, recipe)

    def batches(self, plans: Sequence[Plan]) -> list[Batch]:
        """Agents with the same question share its answer."""
        asked: set[str] = set()
        found = []
        for plan in plans:
            new = [question for question in plan.questions if question.key not in asked]
            asked.update(question.key for question in new)
            found += prompts.batches(plan.key, self.guidance(plan.key), new)
        return found

    def carry_out(self) -> Result:
        plans = self._ask(self.model) if self.model else {}
        for done, key in enumerate(self.keys):
            self.report(Progress("distill", done, len(self.keys), key))
            if key not in self._failed:
                with self._trying(key):
                    self.result.agents.append(self._write(key, plans.pop(key, None)))
            if key in self._failed:
                self.result.agents.append(self._failed[key])
        self.report(Progress("distill", len(self.keys), len(self.keys)))
        if self.model:
            self.writer.cache.prune(self._replies_in_use)
        return self.result

    def _ask(self, model: Model) -> dict[str, Plan]:
        """All calls come first, so that those of different agents run side by side."""
        plans = []
        for key in self.keys:
            with self._trying(key):
                plans += [self.plan(key)] if self.is_due(key) else []
        if batches := self.batches(plans):
            from tesserae_core.distill.asking import Asking
            from tesserae_core.providers.calls import Caller
            from tesserae_core.transcripts.redaction import redact

            cap = self.options.max_llm_calls
            with Caller(model, self.store, "distill", redact=redact, max_calls=cap) as caller:
                asking = Asking(caller, self.writer.cache, plans, self.result, self.report)
                asking.ask(batches, self.options.jobs)
            for plan in plans:
                plan.settle(asking.answers)
        return {plan.key: plan for plan in plans}

    def _write(self, key: str, plan: Plan | None) -> AgentResult:
        if not plan and not self.is_due(key):
            return described(self.store, key, "skipped", self.writer.marks[key])
        plan = plan or self.plan(key)
        made = self.writer.write(plan, self.provider, watermarks.guidance_mark(self.guidance(key)))
        if total := len(plan.topics):
            calls = self.result.llm_calls, self.options.max_llm_calls
            self.report(Distilling(key, total - made.pending, total, *calls, made.cached, made.fallbacks))
        return made

    @contextmanager
    def _trying(self, key: str) -> Iterator[None]:
        try:
            yield
        except (StoreError, InputError, OSError) as error:
            self._failed[key] = AgentResult(key, "failed", error=str(error))
            self.report(Notice(f"{key} was not distilled: {error}", "error", key))

    def _replies_in_use(self) -> set[str]:
        used: set[str] = set()
        for key in self.writer.keys:
            with suppress(StoreError):
                used.update(files.load_members(self.store.members(key))[1].replies)
        return used

    def _chosen(self) -> list[str]:
        options, chart = self.options, self.writer.chart
        if (options.max_llm_calls or 0) < 0 or not 1 <= options.jobs <= MOST_JOBS:
            raise InputError(f"The cap on calls may not be negative, and jobs must be from 1 to {MOST_JOBS}.")
        if not chart.keys:
            raise NothingToReadError(
                "There is nothing to distil yet. Read the transcripts first: tesserae refresh"
            )
        if options.agent is None:
            return self.writer.keys
        key = chart.resolve(options.agent)
        if key in chart.teammates:
            raise InputError(
                f"{key} is a teammate's agent. It is distilled on their machine, and git brings it."
            )
        return [key]
