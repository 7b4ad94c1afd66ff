"""Whether a sentence of the user sets a standing rule, gives a choice or cause, or only asks for a task."""

import re

from tesserae_core.compile.findings import cues, tuning
from tesserae_core.compile.findings.facts import told
from tesserae_core.compile.findings.tokens import wordlist
from tesserae_core.compile.model import Kind

_FILLERS = wordlist("""
    ok okay and also but so now then please pls just oh yes yeah no nope actually btw note
    important rule additionally first firstly secondly specifically hey well wait again""")
_FRAMES = (
    r"(?:(?:can|could|would) you|(?:i|id|we|wed)(?: \w+)? (?:want|like|need|expect) (?:you|us) to|lets"
    r"|(?:you|we) (?:should|must|need to|have to|can|may))(?: please| also| just| consistently)? "
)
_LASTING = (
    r"\b(?:from now on|from here on|(?:going|moving) forward|in (?:the )?future|next time|as a rule"
    r"|(?:every|each|any) time you|whenever you|henceforth"
    r"|(?:our|the|team|house) (?:convention|policy|rule)s? (?:is|are)|the habit of"
    r"|désormais|dorénavant|à partir de maintenant|à lavenir|a partir de ahora|ahora en adelante|ab jetzt"
    r"|ab sofort|in zukunft|a partir de agora|dora in poi|отныне|впредь)\b"
    r"|앞으로|이제부터|今後|これから|以后|从现在"
)
_LABELLED = (
    r"(?i)\W*(?:(?:new )?rule|convention|policy|remember|keep in mind|règle|regla|regel|규칙)\W{0,3}: \S"
)
_DIAGNOSIS = (
    r"\b(?:root cause (?:is|was)|the (?:cause|culprit) (?:is|was)|turn(?:s|ed) out|was caused by"
    r"|the (?:real )?(?:problem|issue|bug) was|figured (?:it )?out \w|thats why the"
    r"|(?:fail(?:s|ed|ing)|broken?|crash(?:es|ed)) because|venai(?:en)?t d[eu]|la cause (?:est|était)"
    r"|(?:le problème|le bug) (?:vient|cétait|était)|(?:échou|plant)\w+ parce)\b|원인은 "
    r"|때문이[었야에]|때문입니다"
)
_SETS_RIGHT = (
    r"^(?:no|nope|wrong|thats (?:wrong|not \w+)|non|cest faux|아니\w*) (?!not (?:that"
    r"|this)\b).*(?:\b(?:not|instead|pas"
    r"|plutôt)\b|말고|아니라|대신)"
    r"|^i (?:already )?(?:told|asked) you (?:not )?to\b|^je tai (?:déjà )?dit de\b|[라다]고 했잖"
    r"|^(?:évitez?|arrête[z]? de|pensez? à"
    r"|noublie[z]? pas) \w+ \w"
    r"|\w 말고 .*(?:써|사용)"
)
"""A correction that says what is right, as opposed to one that only objects."""
_CONVENTION = (
    r"\b(?:is|are) (?:never|always) \w+(?:ed|en)\b(?<!broken)|\bwe(?:ve)? (?:moved|switched"
    r"|migrated) (?:from \w+ )?to\b"
    r"|^(?:les|tous les|toutes les|chaque) (?!tests).*\b(?:doit|doivent)\b|^(?:ici )?on utilise\b"
    r"|통일|(?:전|후|때)(?:에는|마다|는) .*(?:줘|세요|해라|할 것)"
)
_BANS = (
    r"^(?:(?:can|could|would) you (?:please )?)?(?:stop|quit) (?!working|trying|looking"
    r"|waiting|running the)\w{2,}ing\b"
    r"(?! (?:it|that|this|on|now)\b)|^you keep (?:forgetting|\w+ing (?:\w+ )?\w+s\b)"
    r"|^ask (?:me )?(?:first )?before \w|^avoid (?!it\b|that\b|this\b|the\b)\w+ \w"
    r"|^only (?:touch|edit|change) \w+s "
)
_NO_MORE = (
    r"(?i)\W*no (?:more (?:\w+ )?|(?=\w+ in \w))(?!change|error|issue|question|warning|failure|result)\w+s\b"
)
_ABSOLUTE = (
    r"^(?:always|never(?! mind)|only (?:ever|use))\b"
    r"|\b(?:we|you|should|must|to|please|and|but) (?:always|never)\b(?! \w+ed\b)"
    r"|\b(?:must not|mustnt|we no longer|we (?:dont|do not) (?:use|allow|commit|support)|not allowed)\b"
)
_ABSOLUTE_ABROAD = (
    r"^(?!(?:ça|ca|cela|cest|il y|je|jai|le|la|les|el|es|das|der|die|ich)\b).*"
    r"\b(?:toujours(?! pas)|jamais|il faut|siempre|nunca|sempre|immer(?! noch)|niemals|nie|всегда|никогда)\b"
    r"|\b(?:doi(?:t|vent|s)|devons|debe[ns]?|muss|müssen) (?:toujours|jamais|siempre|immer)\b"
    r"|^n(?:e \w+|\w+e[sz]?) (?:pas|plus)\b|지 ?마|지 ?말|금지|절대|반드시"
    r"|(?:항상|무조건|꼭).*(?:줘|세요|야 |해라|할 것|하자|써|사용)"
    r"|必ず|常に|絶対に|ないで|禁止|总是|始终|永远|不要|必须|务必"
)
_PASSING = (
    r"\b(?:for now|yet|this time|this one|right now|today|for this (?!project|repo)\w+|for the moment"
    r"|just this|in this context|dont (?:worry|hesitate|bother)|i dont (?:know|think|understand|see"
    r"|care|mind)"
    r"|pour linstant)\b|일단|지금은|이번"
)
_WISH = (
    r"\b(?:i|we) (?:dont |do not |really |still )?want\b(?! you| to (?:know|see|understand|ask|\w+ you))"
    r"|\b(?:id|wed|i would) (?:like to|rather|prefer)|\bi wouldnt\b"
    r"|\bwe should(?:nt)?\b|\bwe (?:decided|agreed|chose|discussed|had an? (?:\w+ )?discussion)"
    r"|\b(?:lets|well|we will) (?:go with|use|keep|stick|switch)|\bchanged my mind"
    r"|\bwe dont need|\bdecision\b"
    r"|\b(?:were|we are|im) (?:going with|sticking with|switching to)\b|\bwe (?:went with|picked"
    r"|settled on)\b"
    r"|\b(?:on a (?:décidé|choisi)|on part sur|je préfère|je veux|prefiero|decidimos)\b"
    r"|기로 (?:했|하)|로 (?:가자|하자|갑시다|결정)|ことにし|决定"
)
_ALLOWS = (
    r"\b(?:(?:you|we) (?:can|may)|(?:fine|ok|okay|allowed|free) to) "
    r"(?:now use\b|use \w.* (?:now|again)$)"
)
_MANNER = (
    r"\b(?:after (?:each|every)|before (?:each|every|you|\w+ing)|if possible"
    r"|when(?:ever)? (?:\w+ing|necessary|needed))\b"
)
_STYLE_VERBS = wordlist("""
    use prefer avoid keep put store write name prefix suffix start begin end include format
    indent wrap follow stick pin prefix sort squash rebase sign document annotate treat limit
    return log raise reply answer""")
_TASK_VERBS = wordlist(
    "run commit push add check test ask make do create spawn update review open import lint"
)
_DEFINITE = wordlist("the this that these those it them my its both two three some")
_POINTING = wordlist("it them their this these those they anything yourself")
_HABITS = wordlist("commits branches prs messages comments names tests docs changes imports functions")


def classify(sentence: str, before: str = "") -> tuple[Kind, float] | None:
    """`before` is the sentence before it, as "That's wrong." makes a correction of what follows."""
    line = " ".join(cues.plain_words(sentence))
    clauses = [_bare(clause) for clause in re.split(r"[,:;] | [-—–] ", sentence)]
    asks = sentence.rstrip("*\"' ").endswith(("?", "？"))
    requests = [order for clause in clauses if (order := _order(clause))]
    if line.count(" ") < 1 and line.isascii():
        return None
    if asks and not any(clause.startswith(("can you", "could you", "would you")) for clause in clauses):
        return ("decision", tuning.WISH) if re.search(r"\bi (?:think we should|dont want)", line) else None
    passing = re.search(_PASSING, line)
    if re.search(_LASTING, line) and (requests or not passing):
        return "rule", tuning.LASTING_RULE
    if re.search(_DIAGNOSIS, line):
        return "cause", tuning.ANSWERED
    if re.match(_LABELLED, sentence) or (re.search(_ALLOWS, line) and not passing):
        return "rule", tuning.GENERAL_RULE
    if any(re.search(_ABSOLUTE, clause) for clause in clauses) and not line.startswith(("why", "you never")):
        return "rule", tuning.LASTING_RULE
    if passing:
        return ("decision", tuning.WISH) if re.search(_WISH, line) else None
    if not cues.cues_in(sentence, line.split()) & cues.ENGLISH and re.search(_ABSOLUTE_ABROAD, line):
        return "rule", tuning.LASTING_RULE
    if any(_is_general(order.split(), line) for order in requests):
        return "rule", tuning.GENERAL_RULE
    if any(map(_is_reminder, requests[:2])) or re.search(_SETS_RIGHT, line):
        return "rule", tuning.CORRECTION
    if re.search(_CONVENTION, line) and not line.startswith(("it ", "this ", "the ", "why ")):
        return "rule", tuning.CORRECTION
    if any(re.search(_BANS, clause) for clause in clauses) or re.match(_NO_MORE, sentence):
        return "rule", tuning.CORRECTION
    if requests and (re.search(_MANNER, line) or any(_is_habit(order.split()) for order in requests)):
        return "rule", tuning.HABIT
    if re.search(_WISH, line):
        return "decision", tuning.WISH
    return told(sentence, before, line, asks=bool(requests))


def _bare(clause: str) -> str:
    words = cues.plain_words(clause)
    first = next((n for n, word in enumerate(words) if word not in _FILLERS), len(words))
    return " ".join(words[first:])


def _order(clause: str) -> str:
    """What a clause tells the agent to do, from its verb on, or nothing."""
    if frame := re.search(rf"\b{_FRAMES}", clause):
        return clause[frame.end() :]
    if duty := re.search(
        r"\b(?:should|must|have to|need to)\b|^(?:i|we) (?:want|need|expect) (?=all |every )", clause
    ):
        return f"ensure {clause[: duty.start()].rpartition('that ')[2]}{clause[duty.end() :]}"
    clause = re.sub(
        r"^(?:in this \w+ |here )?(?:we|i) (?=(?:use|prefer|keep|name|put|write|follow|start|end)\b)",
        "",
        clause,
    )
    verb = clause.partition(" ")[0]
    starts = verb in _STYLE_VERBS or verb in _TASK_VERBS or verb in ("dont", "stop", "ensure", "remember")
    return re.sub(r"^make sure\b", "ensure", clause) if starts else ""


def _is_general(order: list[str], line: str) -> bool:
    """An order about a whole class of things, or one that picks among alternatives."""
    order = [word for word in order if word != "that" or order[0] != "ensure"]
    verb, rest = order[0], order[1:]
    if not rest:
        return False
    if verb == "prefer" or (
        verb == "start" and rest[0].endswith("ing") and len(rest) > 2 and "on" not in rest[:2]
    ):
        return True
    if verb == "use" and rest[0] not in _DEFINITE and rest[0] not in ("a", "an", "your"):
        return bool(
            re.search(
                r"\b(?:instead|rather than|not|for|in (?:this|all) \w+"
                r"|in (?:the )?(?:docs|tests|comments)|here|everywhere|again)\b",
                line,
            )
        )
    if (
        re.search(r"^(?:\w+ ){0,6}(?:when \w+ing|for (?:\w+ ){0,2}\w+[^s]s )", line)
        and verb not in _TASK_VERBS
    ):
        return True
    if " all your " in line or " every new " in line:
        return True
    if verb == "ensure":
        return rest[0] not in _DEFINITE | _POINTING and any(map(_is_plural, rest[:5])) and "pass" not in rest
    if verb not in _STYLE_VERBS or (verb in ("write", "document", "format") and " for the " in line):
        return False
    if rest[0] == "them":
        return "with" in rest
    named = rest[2:] if rest[0] == "the" and rest[1:3] == ["names", "of"] else rest
    return (
        named[0] not in _DEFINITE
        and named[0] not in ("a", "an", "by", "with")
        and any(map(_is_plural, named[:4]))
    )


def _is_reminder(order: str) -> bool:
    """A ban or reminder about things in general: "don't touch it" is about the task in hand."""
    words = order.split()
    general = len(words) > 2 and _POINTING.isdisjoint(words)
    return general and order.startswith(("dont ", "do not ", "stop using ", "remember to ", "remember that "))


def _is_habit(order: list[str]) -> bool:
    """A way of working, as in "make small commits"."""
    return order[0] in ("do", "make") and len(order) > 2 and order[1] not in _DEFINITE and order[2] in _HABITS


def _is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
