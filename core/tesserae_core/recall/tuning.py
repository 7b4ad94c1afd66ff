"""The numbers that rank. `python -m benchmarks.recall` shows what a change to one does."""

# The question
TERMS_LOOKED_UP = 96
TERMS_KEPT = 24
"""A longer question is searched by its most telling terms."""
RELATED = 0.75
"""The share of a term's weight that the words related to it can earn too."""
LIGHT = 0.4
"""For words that shape a question and say little of its subject."""
EVERYWHERE = 0.4
"""A word in more than this share of all docs is left out of the question's vector."""
RARITY = 0.6
"""The power of a term's inverse frequency. Below 1, one odd word cannot outweigh the subject."""
PREFIX = 0.7
PAIR = 0.25
"""Two terms side by side, as in the question."""
PHRASE = 1.0
"""A quoted phrase, a path or an identifier, whole."""

# A doc's own words, by BM25
SATURATION = 0.8
LENGTH_BIAS = 0.6
USUAL_CHARS = 300
NOTE_CHARS = 600
"""A note's usual length."""

# Its surroundings
BEFORE = (0.55, 0.4, 0.25, 0.15)
AFTER = (0.4, 0.3, 0.2, 0.1)
"""What a term earns a passage from this many passages away."""
ECHO = 0.35
"""How much of that counts where the passage has the term itself."""
SESSION = 0.5
SESSION_PASSAGES = 30
"""A term that occurs once in this many passages earns half of the session's share."""

# What it is, who said it, and when
WEIGHTS = {
    "finding": 1.2,
    "memo": 1.3,
    "command": 0.85,
    "result": 0.9,
    "task": 0.85,
    "report": 0.85,
    "summary": 0.9,
    "index": 0.6,
}
NOTE = 1.4
"""Makes up for the surroundings that a note lacks."""
INTENT = 1.4
"""For the kinds that the question's form calls for, such as a cause for "why"."""
NARRATION = 0.75
"""For a short turn that only says what the agent does next."""
PINNED = 1.3
WITHDRAWN = 0.8
SPEAKER = 1.5
DATED = 2.5
DATE_SLACK_DAYS = 7
"""People tell of things some days after they happened."""
NEWER = 0.02
"""Only breaks ties."""

# Vectors
MEANING = 0.9
"""What the closest vector earns, where the best match of words earns 1."""
MEANING_AROUND = 0.6
MEANING_FLOOR = 0.2
"""How far above unrelated text the closest vector must be for any to count."""
MEANING_CANDIDATES = 120

# Candidates and hits
PLENTY = 1_500
"""Once so many docs match, commoner words bring in no more."""
CANDIDATES = 140
CANDIDATES_A_HIT = 3
MOST_CANDIDATES = 5_000
WIDENED = 12
"""The neighbours of this many candidates become candidates too."""
GATHERED = 0.5
"""A match joins a hit of its session only if it scores this share of the hit's score."""
STANDING_ALONE = 20
"""So many of the best matches join no hit from another reply."""
SHORTEST_GATHERED = 16
GATHERED_A_HIT = 3
TRIED_A_HIT = 40
"""How many of a session's matches are tried."""
REPEAT = 0.7
"""A hit is dropped where earlier ones hold this share of its wording."""
NOTE_STANDS_IN = 0.5
"""A note replaces its finding where it scores this share of the finding's score."""
FINDING_STANDS_IN = 0.6
LINKED = 0.6
"""The share of a note's score that passes along a link."""

# The graph
SEEDS = 10
RESTART = 0.4
RESIDUE = 0.004
MOST_PUSHES = 60
NEIGHBOURS = 12
"""Of each relation."""
RELATIONS = {
    "derived_from": 0.3,
    "performed_by": 0.05,
    "changed": 0.3,
    "mentions": 0.6,
    "shares_concept_with": 2.0,
}
"""How strongly an edge draws the walk, where that is not 1."""
BRIDGE_FLOOR = 0.25
BRIDGES_A_NOTE = 3

# Context and answers
NOTES_SHARE = 0.35
PROFILES_SHARE = 0.15
"""What `multi_pool` sets aside."""
GROWN = 0.25
"""What a node earns that only the graph reached, where the best hit earns 1."""
RANKED = 0.4
"""What the node that PageRank likes best earns besides."""
ANSWERABLE = 0.35
"""The share of a question's weight that some hit must match, or nothing is known."""
ANSWERABLE_MEANING = 0.4
EVIDENCE = 8
EVIDENCE_SHOWN = 4
ASK_CALLS = 3

PATIENCE_MS = 20
"""How long a read waits for a lock before it does without."""
