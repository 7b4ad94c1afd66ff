"""The numbers that decide what becomes a finding. Sizes are in characters, weights from 0 to 1."""

from tesserae_core.compile.findings import cues

SHORTEST = 36
SHORTEST_VERDICT = 20
"""For a cause or a choice that opens its message."""
FACT_WORDS = 4
FACT_CHARS = 200
"""The least and the most of a bare fact."""
LONGEST_MEAN_WORD = 17
SELF_SUFFICIENT = 100
"""A shorter paragraph or item is joined to its neighbour."""
STATEMENT_CHARS = 480
JOINED_CHARS = 700
"""The most that a statement grows to by taking in what leans on it."""
LONGEST = 850
"""A longer sentence is pasted data. With its topic, a finding stays under 1,000."""
NEWS_CHARS = 100
"""A sentence this short that tells how the tests or the branch stand says nothing else."""
TOPIC_CHARS = 120
NARROW_HEADING = 3
"""A heading of this level or deeper is over a single point."""
TITLE_CHARS = 79
SNIPPET_CHARS = 140
MESSAGE_CHARS = 60_000
"""No one writes more by hand, and no model in one reply; the rest is left to search."""

KEPT_FROM = 0.34
FREE_CHARS = 300
KEPT_SHARE = 0.4
"""A message gives its best statements until they pass `FREE_CHARS` and this share of its length."""
BEST_PROSE = 0.88
"""Below a user's standing rule."""

OUTRIGHT = 0.45
"""The least that a statement weighs whose form says what it is, or that is a short report."""
BARE_FACT = 0.36

QUOTED_FROM = 0.33
FLAWED = 0.3
"""The share of its weight that a flawed statement keeps, which puts it below `QUOTED_FROM`."""
JUNK = 0.1
"""The same for evident junk, which puts it below `JUNK_BELOW` and every flawed statement."""
JUNK_BELOW = 0.1
OPENING_CHARS = 160
SLIGHT = 0.42
WEIGHTY = 0.55
"""The less a statement weighs, the less it takes to find it flawed."""

CUE_WORTH = {
    cues.CAUSE: 0.16,
    cues.REASON: 0.08,
    cues.CHOICE: 0.10,
    cues.FAULT: 0.08,
    cues.FIX: 0.05,
    cues.LIMIT: 0.07,
    cues.OPEN: 0.10,
    cues.STATUS: -0.12,
    cues.PRAISE: -0.08,
    cues.CHAT: -0.14,
    cues.CHORE: -0.03,
    cues.SELF: -0.06,
    cues.POINTS: -0.06,
}
HEADING_SHARE = 0.6
LENGTH = 0.16
FULL_SIZE = 240
NAMES_CODE = 0.05
EMPHASIS = 0.02
OPENS_MESSAGE = 0.06
OPENS_SECTION = 0.04
LEANS = 0.16
ADRIFT = 0.05
"""For a statement that names nothing, under no heading that does."""
DANGLES = 0.05
PER_FRAGMENT = 0.02
SCRAPS = 0.06
"""For a statement that is all short items."""
FOREIGN = 0.07
UNTELLING = 0.04
DULL_SECTION = 0.15
OWN_DOINGS = 0.08
IN_PASSING = 0.08
"""For a short remark between tool calls that gives no cause or choice."""
BY_LINE_NUMBER = 0.05
CHORE_COMMIT = 0.5
"""The share of its weight that a commit about tests, docs or formatting keeps."""

TYPED_CHARS = 2_500
"""A longer message from the user is mostly pasted."""
SHORTEST_CHOICE = 28
TERSE = 50
"""Both in bytes, as a character of Korean says as much as three of English."""
CONTEXT_TURNS = 8
"""How far back what a terse rule replies to may be."""
LASTING_RULE = 0.95
GENERAL_RULE = 0.8
ANSWERED = 0.7
CORRECTION = 0.66
WISH = 0.6
HABIT = 0.58
SUGGESTION = 0.45

COMMAND_CHARS = 2_000
COMMAND = 0.62
NARROW_COMMAND = 0.4
COMMAND_REPEATED = 0.04
BEST_COMMAND = 0.8

FIX_WITHIN_CALLS = 15
VARIANT_WITHIN_CALLS = 4
FIX_BY_COMMAND = 0.7
FIX_BY_EDIT = 0.42
FIX_EXPLAINED = 0.12
GIST_CHARS = 130
ERROR_CHARS = 220

RIVALS_COMPARED = 200
"""How many earlier rules with the same verb a new one is held against, newest first."""
