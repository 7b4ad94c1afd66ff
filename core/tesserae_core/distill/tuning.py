"""The numbers that shape a distilled file. Raise `RECIPE` with any change that alters its bytes."""

from tesserae_core.limits import READ_CHARS

RECIPE = 3

PRESSURE_CHARS = READ_CHARS // 2
"""Undistilled text beyond this is memory pressure."""

# Clusters
CLUSTER_STATEMENTS = 40
CLUSTER_CHARS = 5_000
JOIN_ABOVE = 0.2
"""The cosine with a cluster, bonuses included, at which a finding joins it."""
SAME_TURN_BONUS = 0.12
SAME_SESSION_BONUS = 0.06
GATHER_TOPIC = 4
GATHER_LIST = 15
"""A finding that matches nothing joins its session's, or its list's, latest cluster up to this size."""
CLUSTERS_PER_TERM = 10
GENERIC_WEIGHT = 0.25

# Forgetting
HALF_LIFE_DAYS = 30
ABSORB_BELOW = 0.2
CONFIDENT = 0.7
"""A finding at least this confident is never absorbed."""
PROMOTE_ABOVE = 0.3
DEMOTE_BELOW = 0.15

# What a statement is worth when room is short, as factors on its confidence
SHARPNESS = 1.5
"""The power to which confidence is raised."""
KIND_WORTH = {"rule": 1.6, "cause": 1.15, "fix": 1.15, "decision": 1.1, "open": 0.85}
FADED_WORTH = 0.8
READ_WORTH = 1.5
COVERED_WORTH = 0.3
LLM_WORTH = 2.0
BREVITY = 0.2
"""How much a short statement is preferred to a long one of equal worth, as an exponent."""
OVERHEAD_DREAD = 2.0
"""Bookkeeping counts this many times when notes compete, which favours fewer and fuller ones."""
LIST_DREAD = 0.1
"""For the lists of rules and commands, which are wanted however short."""
ECHO_ABOVE = 0.6
"""A statement with more than this share of its terms in a better one loses worth."""

# The file
REFS_SHOWN = 3
TITLE_CHARS = 100
TITLES_TRIED = 12
UNFIT_TITLE = 0.3
HEADING_TITLE = 1.3
"""Factors on a phrase's fitness as a title."""
FEW_STATEMENTS = 20
"""An agent with no more than this has all of them quoted but for evident junk."""
LEAST_QUOTED = 2
"""An agent with fewer sound statements has weak ones quoted to make up this many."""
NARROW_BELOW = 0.6
"""The confidence under which a command is one of the moment's."""
PROFILE_TOPICS = 5
SHORT_NOTE_CHARS = 1_000
INDEX_CHARS = 1_000
"""The least room for the index's lines, once anything is left out."""
INDEX_TITLE_CHARS = 60
ACTIVITY_SESSIONS = 10
OWN_SHARE = 0.7
"""Of a working manager's room. It is more than half of the file."""
SAME_EVIDENCE = 0.5
CONFLICTS_SHOWN = 4

# Calls
CLUSTERS_SUMMARISED = 60
"""For each agent. More could never fit in its file, so they are not paid for."""
BATCH_CHARS = 16_000
BATCH_CLUSTERS = 10
FOLD_BELOW = 1.3
BODY_CHARS = 3_000
GUIDANCE_CHARS = 8_000
GROUNDED_SHARE = 0.4
"""Of a reply's terms, how many must occur in what it cites."""
CHARS_PER_TOKEN = 3.5
REPLY_TOKENS = 250
CACHE_DISUSE_DAYS = 90
