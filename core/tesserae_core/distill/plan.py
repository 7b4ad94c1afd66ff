"""One agent's own findings, clustered and weighed, with every reply that is already known."""

from collections.abc import Mapping
from math import floor

from tesserae_core.compile.index import Index
from tesserae_core.distill import tuning
from tesserae_core.distill.cache import Cache, Summary, key_of
from tesserae_core.distill.clusters import Statement, cluster
from tesserae_core.distill.minting import wording_hash
from tesserae_core.distill.model import Making, Worded
from tesserae_core.distill.packing import Topic
from tesserae_core.distill.prior import Prior
from tesserae_core.distill.prompts import Question, refusal
from tesserae_core.distill.results import Options
from tesserae_core.distill.status import is_standing
from tesserae_core.distill.worth import Fading, set_weak_aside, weigh, worth_of
from tesserae_core.store.sidecar import Access


class Plan:
    """With `until`, it leaves out what came after that instant, save what the user remembered or pinned."""

    def __init__(
        self, index: Index, key: str, prior: Prior, reads: Mapping[str, Access], until: int | None = None
    ) -> None:
        self.key, self.prior = key, prior
        findings, self.sessions = index.findings(key), index.sessions(key)
        self.clock = self.sessions[0].ended if self.sessions else 0
        self.is_whole = until is None or self.clock <= until
        if until is not None and not self.is_whole:
            self.clock = until
            findings = [one for one in findings if one.at <= until or is_standing(one)]
            self.sessions = [one for one in self.sessions if one.started <= until]
        self.live = [one for one in findings if one.status == "live"]
        self.fading = Fading(self.live, self.clock, reads, set(prior.making.faded))
        self.topics = [Topic(one) for one in cluster(findings)]
        for topic in self.topics:
            weigh(topic.cluster, self.fading)
        set_weak_aside([topic.cluster for topic in self.topics], self.fading)
        self.recipe = ""
        self.questions: list[Question] = []
        self.cached = self.folded = 0

    def recall(self, recipe: str, cache: Cache, options: Options) -> None:
        """Take what the cache and the prior file know, and list the rest as questions."""
        self.recipe = recipe
        failed = set() if options.retry_fallbacks else set(self.prior.making.fallbacks)
        wordable = [topic for topic in self.topics if topic.cluster.pool != "standing"]
        wordable.sort(key=lambda topic: -worth_of(topic.cluster))
        for rank, topic in enumerate(wordable):
            statements = topic.cluster.statements
            key = key_of(recipe, statements)
            if rank >= tuning.CLUSTERS_SUMMARISED and key not in self.prior.making.replies:
                continue
            topic.key = key
            topic.summary = self._known(key, statements, cache)
            self.cached += topic.summary is not None
            topic.fallback = not topic.summary and key in failed
            if not topic.summary and not topic.fallback:
                earlier = None if options.full else self._earlier(statements, cache)
                self.questions.append(Question(key, statements, earlier))

    def settle(self, answers: Mapping[str, Summary | None]) -> None:
        """Take this run's answers. None is a reply that was refused or never came."""
        for topic in self.topics:
            if topic.key in answers:
                topic.summary = answers[topic.key]
                topic.fallback = topic.summary is None
        self.folded = sum(bool(one.earlier and answers.get(one.key)) for one in self.questions)
        self.questions = [one for one in self.questions if one.key not in answers]

    def making(self, inherited: list[str]) -> Making:
        replies = {
            topic.key: Worded(wording_hash(made.title, made.body), made.cited, made.base)
            for topic in self.topics
            if (made := topic.summary)
        }
        fallbacks = [topic.key for topic in self.topics if topic.fallback]
        return Making(self.clock, self.recipe, replies, fallbacks, sorted(self.fading.faded), inherited)

    def _known(self, key: str, statements: list[Statement], cache: Cache) -> Summary | None:
        """Checked again, since either source may have been edited or cloned."""
        summary = cache.get(key) or self._from_file(key)
        if not summary or refusal(summary, statements):
            return None
        summary.evidence = [one.lead.content_hash for one in statements]
        return summary

    def _from_file(self, key: str) -> Summary | None:
        if (worded := self.prior.making.replies.get(key)) and self.prior.file:
            for note in self.prior.file.notes:
                if note.content_hash == worded.wording and note.kind in ("runbook", "gotcha", "note"):
                    return Summary(note.kind, note.title, note.body, worded.cited, worded.base)
        return None

    def _earlier(self, statements: list[Statement], cache: Cache) -> Summary | None:
        """The note of this cluster when it was a little shorter."""
        for length in range(len(statements) - 1, floor(len(statements) / tuning.FOLD_BELOW), -1):
            if summary := self._known(key_of(self.recipe, statements[:length]), statements[:length], cache):
                return summary if len(statements) < summary.base * tuning.FOLD_BELOW else None
        return None
