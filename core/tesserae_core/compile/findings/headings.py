"""What of a message's headings a statement needs in order to stand alone."""

import re
from functools import lru_cache

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.cues import plain_words
from tesserae_core.compile.findings.tokens import wordlist
from tesserae_core.words import clip

LABELS = wordlist("""
    fix impact why reason recommendation suggestion problem issue risk solution result cause
    evidence cost mitigation takeaway assessment verdict location file files severity status
    before after current suggested rationale effect note""")
_EMPTY = LABELS | wordlist("""
    summary overview changes made findings finding issues found details analysis notes key main
    the of and what i did changed how it works context background executive final overall
    review results conclusion recommendations suggestions important critical minor
    major high medium low priority should must nice to have other additional observations
    implementation plan goal answer short bottom line pattern example change features
    added quality design architecture code three two happening whats does actually root
    fixed fixes applied done was heres a an is in my concerns potential report detailed specific
    simplification simplifications architectural patterns usage naming convention anti locations
    opportunities optimization recommended actions consider consideration areas for identified
    table metrics significant unnecessary complexity tier cleanups confidence highest signal
    observation one actual concrete behavior implications insights facts tl dr
    required optional core purpose characteristics complete decisive thorough inventory motivation
    statement this acceptable approach""")
_UNFINISHED = ("question is", "answer is")
_PAPERS = wordlist("report review findings summary")
_NUMBERED = (
    r"(?i)(?:(?:step|task|issue|finding|phase|part|claim|blocker|critical|observation|recommendation"
    r"|deviation|tier) #?(?:\d{1,2}[a-z]?|[a-z])(?: \([\w -]+\))?(?:[.):]| [—–-])"
    r"|[#qp]?\d{1,2}[a-z]?(?:[.):]|\.\d+\.?)|file:"
    r"|(?:[\w-]+ ){0,2}(?:review|report|analysis|summary):) +"
)
_ASIDE = (
    r"(?i) ?\((?:severity: \w+|\w+ (?:risk|priority)[^()]*|lines? \d[^()]*|[\w./`]+:\d[^()]*"
    r"|[^()]*LOC[^()]*)\)"
    r"|(?<![\w.])/(?:[\w.@-]+/){2,}+| ?[✅✓]"
)
"""Grades, line numbers and the folders of one machine."""


@lru_cache(maxsize=256)
def heading_text(line: str) -> str:
    """Without its emphasis, numbering, grade, emoji and colon."""
    line = line[: tuning.TOPIC_CHARS * 2].replace("**", "")
    start = next((n for n, char in enumerate(line) if char.isalnum() or char in "`[(\"'./_-"), len(line))
    numbering = re.compile(_NUMBERED).match(line, start)
    line = line[numbering.end() if numbering else start :]
    return (re.sub(_ASIDE, "", line) if "(" in line or "/" in line or "✅" in line else line).rstrip(":. ")


@lru_cache(maxsize=256)
def says_nothing(heading: str) -> bool:
    """It could head a section of any report, or only leads in what follows."""
    unfinished = heading.endswith(_UNFINISHED) or (
        heading.startswith("Answer") and heading.endswith("because")
    )
    return unfinished or all(word in _EMPTY or word.isdigit() for word in plain_words(heading))


@lru_cache(maxsize=256)
def trail(*names: str) -> str:
    """The nearest of the headings above a statement, under the one before it if there is room."""
    *above, nearest = names or ("",)
    room = tuning.TOPIC_CHARS - len(nearest) - 3
    parent = "".join(above[-1:])
    # A long heading is a subject by itself, to which the name of a report adds nothing.
    suffices = nearest.count(" ") >= 3 and (
        nearest.startswith("`") or not _PAPERS.isdisjoint(plain_words(parent))
    )
    if not parent or suffices or room < min(len(parent), tuning.SHORTEST) or parent[:room].count("`") % 2:
        return clip(nearest, tuning.TOPIC_CHARS)
    return f"{clip(parent, room)} › {nearest}"
