"""Remarks that are false or idle an hour later: how the work stands, and what was just done."""

import re

from tesserae_core.compile.findings.tokens import sentences

_WORK = (
    r"(?:tests?|checks?|builds?|ci|lint\w*|suite|pr(?: #?\d+)?|branch|tasks?|review|work|changes?|fix(?:es)?"
    r"|everything|all|it|that|this|they|both)"
)
_STANDS = (
    r"(?:pass(?:es|ed|ing)?|succeed(?:s|ed)|green|clean|done|complete|completed|finished|ready|open|merged"
    r"|running|working|works|red|failing|broken|good|fine|ok|in place|applied|pushed|committed)"
)
_STATUS = (
    rf"\b{_WORK}:? (?:(?:is|are|was|were|has|have|been|now|still|all|not|looks?|seems?|\d+) )*{_STANDS}"
    r"(?:\W*$|[,;]| (?:now|again|successfully|as|to me|and|in \d|locally|for|with no)\b)"
    r"|^all (?:\w+ ){1,3}(?:complete|done|finished)\b|^check the \w+ for\b"
    r"|^(?:done|completed?|finished|success|lgtm|ok|okay|sure|yes|no|thanks|thank you|sorry|hello|hi|great)"
    r"(?: \w+)?\W*$|^(?:sure|thanks|sorry|got it|understood|will do|looks (?:good|fine|right))\b"
    r"|\bno (?:\w+ )?(?:issues|problems|blockers|changes|findings|concerns)"
    r"(?: (?:were|was|are|found|needed|required|made))*\W*$|^nothing (?:\w+ )?to \w+\W*$"
    r"|^the (?:changes?|patch|diff) (?:\w+ly )?(?:fix|resolve|avoid|preserve|add|keep|look)|^no actionable "
    r"|\b(?:ha(?:s|ve) been|(?:is|are) now) (?:\w+ed|running|written|set|in)\b"
    r"|\b(?:successfully|as requested|as expected|right now|at the moment|up to date|same error)\b"
    r"|\b(?:ahead of|working tree|should (?:now|do it|work)|uncommitted|committed yet)\b"
    r"|^(?:the |my |your )?(?:changes?|edits?|output|results?|report|plan|diff) (?:is|are) (?:in|at)\b"
    r"|\bi(?: was|'m| am) (?:wrong|not sure|unable)|^i read (?:the|all) |^(?:no, )?not yet\b|\bnot finished\b"
    r"|n't finished\b|\b(?:the pr|pull request) is at "
    r"|^(?:it|that|this)(?:'s| is| was)? (?:still|not|didn't|did not|doesn't) (?:work|fail|what|it\b|help)"
)
_ACCOUNT = (
    r"(?:(?:i|we)(?:'ve| have)? )?(?:(?:also|just|now|then) )?(?:added|removed|updated|fixed|renamed|moved"
    r"|created|implemented|refactored|changed|modified|pushed|committed|wrote|reviewed|ran|checked|finished"
    r"|completed|deleted|applied|made|opened|merged|saved|looked|searched|installed|replaced|bumped)\b"
    r"(?! \w+s (?:is|are|can|do|must|have|get|still)\b|.*(?:\b(?:because|since|so|but"
    r"|found)\b|[;:] \S+ \S+ \S))"
)
_ABOUT_THE_TALK = r"^i (?:could not|couldn't|can't|cannot|don't (?:know|have))\b|\byou (?:asked|said|told)\b"
_QUALIFIED = r" (?:because|but|since|only|unless) "


def is_passing(text: str) -> bool:
    """Every sentence of it only reports progress."""
    lower = text.lower().replace("’", "'").replace("*", "")
    said = (lower[start:end] for start, end in sentences(lower, 0, len(lower)))
    return all(
        re.match(_ACCOUNT, one)
        or (re.search(_ABOUT_THE_TALK, one) and not re.search(r"`|\d|\w[_./]\w", one))
        or (re.search(_STATUS, one) and not re.search(_QUALIFIED, one))
        for one in said
    )
