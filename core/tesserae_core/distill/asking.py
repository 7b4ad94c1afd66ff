"""Putting a run's questions to the model, within its cap."""

from collections import Counter
from collections.abc import Sequence
from threading import Lock

from tesserae_core.distill.cache import Cache, Summary
from tesserae_core.distill.plan import Plan
from tesserae_core.distill.prompts import Batch
from tesserae_core.distill.replies import NotesReply
from tesserae_core.distill.results import Result
from tesserae_core.events import Distilling, Notice, Report
from tesserae_core.providers.calls import Caller, Unanswered
from tesserae_core.providers.tuning import ATTEMPTS


class Asking:
    """Each accepted reply is cached as it arrives, so a run that is stopped loses nothing it paid for."""

    def __init__(
        self, caller: Caller, cache: Cache, plans: Sequence[Plan], result: Result, report: Report
    ) -> None:
        self.caller, self.cache, self.result, self.report = caller, cache, result, report
        self.plans = {plan.key: plan for plan in plans}
        self.answers: dict[str, Summary | None] = {}
        self._waiting = Counter({plan.key: len(plan.questions) for plan in plans})
        self._fallbacks: Counter[str] = Counter()
        self._lock = Lock()

    def ask(self, batches: Sequence[Batch], jobs: int) -> None:
        """No more start together than the cap could serve in full, so `jobs` never decides who is."""
        caller = self.caller
        while batches and not self.result.stopped:
            left = len(batches) * ATTEMPTS if caller.max_calls is None else caller.max_calls - caller.calls
            sure = max(1, left // ATTEMPTS)
            caller.map(self._ask, batches[:sure], jobs)
            batches = batches[sure:]
        self.result.llm_calls = caller.calls
        self.result.input_tokens, self.result.output_tokens = caller.input_tokens, caller.output_tokens

    def _ask(self, batch: Batch) -> None:
        with self._lock:
            self._show(batch.agent)
        reply = self.caller.call(batch.system, batch.prompt, NotesReply)
        with self._lock:
            if not isinstance(reply, Unanswered):
                for question, outcome in zip(batch.questions, batch.read(reply.notes), strict=True):
                    self._take(batch.agent, question.key, outcome)
            elif reply.reason == "failed":
                self.answers.update(dict.fromkeys(question.key for question in batch.questions))
                self.result.failed += len(batch.questions)
                self._fallbacks[batch.agent] += len(batch.questions)
                self.report(
                    Notice(f"A call for {batch.agent} failed: {reply.detail}", "warning", batch.agent)
                )
            else:
                self.result.stopped = reply.detail
                return
            self._waiting[batch.agent] -= len(batch.questions)
            self._show(batch.agent)

    def _take(self, agent: str, key: str, outcome: Summary | str) -> None:
        if isinstance(outcome, str):
            self.answers[key] = None
            self.result.refused += 1
            self._fallbacks[agent] += 1
            self.report(Notice(f"A note for {agent} was refused: {outcome}.", "warning", agent))
        else:
            self.cache.put(key, outcome)
            self.answers[key] = outcome
            self.result.accepted += 1

    def _show(self, agent: str) -> None:
        plan, caller = self.plans[agent], self.caller
        total = len(plan.topics)
        done = total - self._waiting[agent]
        self.report(
            Distilling(
                agent, done, total, caller.calls, caller.max_calls, plan.cached, self._fallbacks[agent]
            )
        )
