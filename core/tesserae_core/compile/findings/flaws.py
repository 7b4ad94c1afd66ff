"""Statements that are worth finding again, and not worth quoting in a note.

Such a one stays a finding, with little weight, so a wrong verdict costs a place in a note and no knowledge.
"""

import re

from tesserae_core.compile.findings import cues, tuning
from tesserae_core.compile.findings.statements import Statement
from tesserae_core.compile.findings.tokens import wordlist

_DONE = wordlist("""
    added removed replaced updated fixed migrated extracted simplified renamed moved created
    implemented refactored changed modified deprecated wired kept addressed pushed committed
    consolidated used wrote rewrote reduced reviewed skipped flattened""")
_TO_DO = wordlist("add remove update rename delete change rewrite keep replace create extract set run merge")
_LOOKED = wordlist("found checked searched looked counted")
_BEFORE_VERB = wordlist("i ive we weve have also then now just successfully first second after that")
_APPLAUSE = wordlist("good clean excellent great nice solid thorough comprehensive")
_POINTING = wordlist("that this these those")
_NAME = r"`|[_./](?<=\w.)\w|[A-Z](?<=[a-z].)"
_PURPOSE = (" because ", " so ", "therwise", " avoid", " prevent", " eliminat", " to help ", " to allow ")
_PAPERS = (
    r"\b(?:[Tt]he (?:plan|memo|report|spec|specification|task|reviewer|second option)\b|tracker\b"
    r"|Findings? \d|Plan (?:used|omitted)|(?:Case|Process) [A-Z]\b|[Cc]laims? (?:are|that|Status)"
    r"|(?:code|approach|option|table) (?:above|below)|acceptance (?:note|criteri)|This section)|### \d"
)
"""What only the other papers of that session explain."""
_PAPER_OPENING = r"\**(?:PR #|Finding |The specification|The tracker|\w+ findings,)"
_COMPLIMENT = (
    r"\b(?:is|are|seems) (?:\*\*)?(?:sound|solid|good|reasonable|well-\w+|correctly \w+)\b"
    r"(?! because|.* but )"
)
_ALL_CLEAR = (
    r"^\W*(?:PASS|OK|LGTM)\b|\b[Nn]o (?:change|action|fix)s? (?:is |are )?(?:needed|required)"
    r"|\b[Tt]his is (?:safe|acceptable|fine)\b(?! because|.* but )|\bnot a regression\b"
    r"|\bpreserves? (?:the |all )?(?:original|existing) (?:functionality|behaviou?r)"
)
"""A review's verdict that there is nothing to act on."""
_CLEARING = ("PASS", "OK", "LGTM", " needed", " required", "his is ", "a regression", "preserve")
"""Each such verdict has one of these, which are much quicker to look for."""
_NUMBERED_POINT = r"Finding \d|# \d"
_TEASERS = ("<!--", "finding below", "findings below", "issues that need to be")
"""Markup, or the announcement of points that are not included."""
_RECONSIDERS = "actually, looking"
_COMMIT = r"(?m)^(?:- |Hash: )?`[0-9a-f]{7,40}`"
_FILE_HEADING = r"\.\w{1,4}`?$"
_UNNAMED_WORK = ("The change", "The shape", "The diff", "The solution", "The latest", "The PR ", "No, it ")
_UNNAMED_CODE = (
    r"(?:\*\*[^*]+\*\*:? )?(?:The|This|That) (?:function|method|implementation|test|variable|block)\b"
)
_COUNTED = r"(?m)^- [^\n]{1,60}?[:(] ?\d+(?: \w+\)?|$)"
_UNDER_WAY = r"\bI(?:['’]m \w+ing| can | would |['’]d )| will now |^First,|^\w+ing the "
_DIAGNOSES = cues.CAUSE | cues.FAULT
_EXPLAINS = cues.FAULT | cues.REASON | cues.CHOICE


class Quote:
    """A statement that has been weighed. `found` are the cues of its body alone."""

    def __init__(self, statement: Statement, body: str, found: int, weight: float) -> None:
        self.statement, self.body, self.found, self.weight = statement, body, found, weight
        self.names = "`" in body or bool(re.search(_NAME, body))
        self.reasoned = any(mark in body for mark in _PURPOSE)
        # A long statement that names code is judged by what it sets out to say.
        self.opening = body[: tuning.OPENING_CHARS] if self.names else body
        self.weighty = weight >= tuning.WEIGHTY

    def share(self, *, in_passing: bool, reported: bool, short: bool) -> float:
        """How much of its weight it keeps.

        `in_passing` is said between tool calls, `reported` by a sub-agent, and `short` in a short message.
        """
        words = cues.plain_words(self.body[:80]) or [""]
        _, labelled, said = self.body[:80].partition("**: ")
        clause = cues.plain_words(said) if labelled and words[0] not in _DONE else words
        verb = next((word for word in clause if word not in _BEFORE_VERB), "")
        if self._is_a_diary() or self._is_an_account(words[0], verb) or self._is_a_compliment():
            return tuning.JUNK
        # What a short message lacks, no other point of it has.
        lacking = tuning.FLAWED if short and not in_passing else tuning.JUNK
        if self._is_a_scrap():
            return lacking
        diagnoses = self.weight >= tuning.SLIGHT if self.found & cues.CAUSE else self.weighty
        if self.names and diagnoses and self.found & _DIAGNOSES:
            return 1
        if not (self.names and self.weighty) and re.search(_PAPERS, self.opening):
            return lacking
        if self.found & cues.CAUSE or not (self.found & cues.ENGLISH or self.names or self.body.isascii()):
            return 1
        if self._is_praise(words[0]) or (in_passing and self._is_thinking_aloud()):
            return tuning.JUNK
        if self._needs_more(words) or self._is_a_log(verb):
            return lacking
        if self._is_slight(reported and not short):
            return lacking if reported else tuning.FLAWED
        return 1

    def _is_a_diary(self) -> bool:
        """It tells how the session, its branch or its review stands, and no cause."""
        if _RECONSIDERS in self.opening.lower():
            return True
        papers = re.match(_PAPER_OPENING, self.body) or re.search(_NUMBERED_POINT, self.statement.topic)
        if (papers and not self.reasoned) or any(mark in self.body for mark in _TEASERS):
            return True
        opening = cues.cues_in(self.opening, cues.plain_words(self.opening)) if self.found & cues.DIARY else 0
        explains = self.found & cues.CAUSE and self.reasoned and self.weight >= tuning.SLIGHT
        return bool((opening | self.statement.above) & cues.DIARY) and not explains

    def _is_an_account(self, first: str, verb: str) -> bool:
        """Of work done. What it achieved excuses a commit-like line, but "I did" needs a real reason."""
        achieves = any(mark in self.body.partition(". ")[0] for mark in _PURPOSE)
        excused = " because " in self.body or (achieves and first not in ("i", "ive"))
        return verb in _DONE and not excused and not self.found & cues.CAUSE

    def _is_a_compliment(self) -> bool:
        """By its section, its verdict or its first words, whatever follows."""
        section = cues.heading_cues(self.statement.section)
        if section & cues.PRAISE and section & cues.BOOKKEEPING and not section & cues.FAULT:
            return True
        may_clear = not self.found & cues.CAUSE and any(map(self.body.__contains__, _CLEARING))
        if may_clear and re.search(_ALL_CLEAR, self.body):
            return True
        first = self.opening.partition(". ")[0]
        return (
            bool(self.found & cues.PRAISE and re.search(_COMPLIMENT, first)) and not self.found & cues.CAUSE
        )

    def _is_a_scrap(self) -> bool:
        """One of many points, too short to mean anything without the others."""
        parts = self.statement.parts
        if self.weighty or " because " in self.body or not self.body.isascii():
            return False
        if len(parts) > 1 and max(map(len, parts)) < tuning.SELF_SUFFICIENT:
            labelled = parts[0].startswith("**") and parts[1].startswith("- **")
            return labelled and self.weight < tuning.SLIGHT
        if self.names:
            return False
        unnamed = self.body.lstrip("*").startswith(("The fix", "The original", "Low risk"))
        return unnamed or (
            len(self.body) < 2 * tuning.SHORTEST and bool(self.statement.topic and self.statement.rank)
        )

    def _needs_more(self, words: list[str]) -> bool:
        before, second_option, _ = self.body.partition(" (b) ")
        if self.body.startswith(("…", "✅")) or (second_option and " (a) " not in before):
            return True
        if re.match(_UNNAMED_CODE, self.body) and not re.search(_NAME, self.statement.topic + self.body[:40]):
            return not self.weighty
        points = self.statement.leans or not _POINTING.isdisjoint(words[1:2])
        return not self.statement.topic and (points or self.body.startswith(_UNNAMED_WORK))

    def _is_a_log(self, verb: str) -> bool:
        """Second thoughts, a tally, or what was done or is to be done without its reason."""
        if "Actually, " in self.opening and " because " not in self.body:
            return True
        if len(self.statement.parts) > 1 and len(re.findall(_COUNTED, self.body)) > 1:
            return True
        topic = self.statement.topic
        by_file = not self.weighty and bool(re.search(_FILE_HEADING, topic[-8:]))
        if self.reasoned:
            return by_file and self.weight < tuning.SLIGHT + tuning.NAMES_CODE
        lead = topic.rpartition("› ")[2].partition(" ")[0].lower()
        if lead in _DONE - {"skipped"} or re.search(_COMMIT, self.body):
            return True
        if self.found & cues.FAULT or self.weighty:
            return False
        return (
            by_file
            or verb in _TO_DO | _LOOKED
            or bool(self.found & cues.STATUS and not self.found & cues.REASON)
        )

    def _is_praise(self, first: str) -> bool:
        if self.weighty or first in _APPLAUSE:
            return not self.weighty
        return bool(self.found & cues.PRAISE) and not (self.reasoned or self.found & (_EXPLAINS | cues.LIMIT))

    def _is_thinking_aloud(self) -> bool:
        if " because " in self.body and self.found & (cues.FAULT | cues.CHOICE):
            return False
        if re.search(_UNDER_WAY, self.body):
            return True
        return not (self.weighty or self.reasoned or (self.names and self.found & (_EXPLAINS | cues.LIMIT)))

    def _is_slight(self, reported: bool) -> bool:
        """Among the lightest, a statement has to show that it tells something."""
        if self.weight >= tuning.SLIGHT:
            return False
        found, above = self.found, self.statement.above
        if reported:
            return not (found & cues.FAULT or (self.names and found & cues.LIMIT and found & cues.ENGLISH))
        if self.reasoned or found & (cues.FAULT | cues.REASON):
            return False
        idle = (found | above) & (cues.STATUS | cues.PRAISE | cues.BOOKKEEPING)
        return bool(idle) or not (found & cues.CHOICE or (self.names and found & cues.ENGLISH))
