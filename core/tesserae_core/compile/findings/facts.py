"""Facts that the user flags, sets right, or gives as the project's way."""

import re

from tesserae_core.compile.findings import cues, tuning
from tesserae_core.compile.findings.passing import is_passing
from tesserae_core.compile.model import Kind

_INFORMS = (
    r"(?i)\W*(?:(?:fyi|for your information|heads[ -]up|note that|btw|by the way|just so you know|psa|nb"
    r"|for the record|(?:keep|bear) in mind|be aware|pour info|참고로)\b(?: that)?"
    r"|remember(?! (?:to|when|what|how)\b)"
    r"|(?:(?:side |quick )?note|important|warning|reminder|gotcha|caveat|careful|context"
    r"|tip|lesson)\**(?::| [-—–]))\W* "
)
_OBJECTS = (
    r"(?i)\W*(?:(?:(?:no|nope|wrong|incorrect|not quite|correction|actually|you['’]re wrong"
    r"|you(?:['’]ve)? (?:got|have) (?:it|that) \w+"
    r"|(?:that|this)(?:['’]s| is) (?:wrong|incorrect|outdated|false|not (?:right|true|correct)))"
    r"(?:[,.:!]| [-—–]) )+)"
)
_CONTRASTS = r"\w[`'\"]?, not (?!that|this|sure|just|only|yet|really)[^,]{1,40}$"
_OF_THE_MOMENT = (
    r"\b(?:i|im|ill|ive|id|me|my|you|youre|your|this|that|these|those|here|there|now|still|again|just|first"
    r"|lets|please|other|above|below|what|why|how)\b"
)
_IN_GENERAL = r"you (?:need|must|cant|cannot|have to)\b|this (?:project|repo\w*|codebase|service|app)\b"
_TIMED = r"\b(?:(?:this|it) (?:first|now)|(?:at|by) (?:\d\d?(?:[ap]m)?|noon)|tomorrow|tonight)$"
_STATES = (
    r"^(?:its|were) \w|^(?:\w+ ){1,7}?(?:is|are|has|have|go|live|need|use|run|\w+[^\Wsu]s) \w|^we \w+ \w"
)
_OURS = (
    r"^our (?:\w+ ){1,3}(?:is|are|lives?|runs?|uses?) (?!\w+ing\b)\w|^we (?:only \w+"
    r"|deploy|release|support) \w"
    r"|^(?:all|every|each) (?:\w+ ){1,3}(?:needs?|gets?|(?:is|are) (?:stored|kept|written|named|in)) \w"
    r"|^(?:\w+ ){0,2}\w+s (?:go|live|belong) (?:in|under|through) \w"
    r"|^(?:the )?(?:\w+ ){1,2}(?:needs?|requires?) an? running \w"
)
"""How things are in this project."""


def told(sentence: str, before: str, line: str, *, asks: bool) -> tuple[Kind, float] | None:
    """`line` is the sentence in plain words, and one that `asks` for something corrects no fact."""
    flagged = re.match(_INFORMS, sentence)
    objection = re.match(_OBJECTS, sentence)
    corrects = objection or re.fullmatch(_OBJECTS, f"{before} ") or re.search(_CONTRASTS, sentence)
    if not (flagged or corrects or re.search(_OURS, line)):
        return None
    lead = flagged or objection
    said = sentence[lead.end() :] if lead else sentence
    fact = " ".join(cues.plain_words(said))
    if is_passing(said) or said.endswith(":") or fact.count(" ") < 2:
        return None
    if flagged:
        fleeting = re.match(_OF_THE_MOMENT, fact) and not re.match(_IN_GENERAL, fact)
        return None if fleeting or re.search(_TIMED, fact) else ("conclusion", tuning.WISH)
    if re.search(_OF_THE_MOMENT, fact) or re.search(_TIMED, fact) or not re.search(_STATES, fact) or asks:
        return None
    return ("rule", tuning.CORRECTION) if corrects else ("conclusion", tuning.WISH)
