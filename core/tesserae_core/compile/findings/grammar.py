"""The small words that shape a rule: what forbids, what replaces, and what is only politeness.

Words are in lower case and without apostrophes. Korean, Japanese and Chinese attach their endings
or write no spaces, so theirs are parts of words.
"""

from tesserae_core.compile.findings.tokens import wordlist

NEGATIONS = wordlist("""
    never dont not no avoid avoiding stop cannot cant mustnt shouldnt wont doesnt isnt arent
    didnt wasnt nobody forbidden banned jamais pas évite évitez nunca evita evite jamás nie
    niemals nicht kein keine vermeide não mai non никогда не нельзя""")
NEGATION_PARTS = (
    "지 마",
    "지마",
    "지 말",
    "지말",
    "금지",
    "안 돼",
    "안돼",
    "안 됩",
    "ないで",
    "禁止",
    "不要",
    "不准",
)

CHANGES = wordlist("""
    now forward henceforth anymore longer actually again instead switch switched switching
    changed désormais dorénavant maintenant ahora adelante jetzt sofort künftig agora теперь""")
CHANGE_PARTS = ("앞으로", "이제", "대신", "今後", "これから", "代わり", "以后", "从现在", "改用", "改为")

REPLACEMENTS = wordlist("""
    instead désormais dorénavant plutôt lieu adelante lugar vez statt stattdessen sofort künftig
    вместо теперь""")

POLITENESS = wordlist("""
    please pls plz kindly thanks thank ok okay hey hi yes yeah well oh also additionally always
    ever every make sure ensure remember must should shall need needs want wants like id wed im
    lets let just really simply only consistently still the a an all any your our my you we i it
    that this do does is are be stp svp merci toujours bitte immer siempre favor sempre 항상 제발
    반드시 절대 꼭""")

FRAMING = wordlist("""
    another other one thing two few rules conventions standards guidelines practices projects
    youre were within inside whenever likewise going moving onward onwards future today new
    update first firstly second secondly specifically emphasize stress remind note important
    rule convention standard practice guideline style habit consistency consistent team project
    repo repository codebase code coding here name names naming named following follow adopt
    keep try allowed fine may can okay time regarding comes when writing write les le la un une
    des du de ne el los las der die das ein eine""")
"""Words that introduce a rule and are no part of its subject."""

ASIDES = wordlist("because since so even regardless which otherwise refused parce car porque weil")
PURPOSES = wordlist("keep ensure avoid prevent maintain indicate improve help make")
"""After "to", these begin a reason."""
SCOPES = wordlist("for in inside within under on when whenever while regarding before after if unless except")
RELATIONS = wordlist("before after without unless except until than above below over under avant après")
"""Stop words to a search engine, though swapping one turns a rule around."""

CHOOSING = wordlist(
    "use uses using used prefer preferred choose pick switch switched stick utilise utilisez usa"
)
PLACING = wordlist("put keep store place save live lives go goes belong belongs")
ADDING = wordlist("""
    add adding include including import importing mention check support attach list document
    ignore exclude handle test notify tag cc incorporate incorporating""")
LIMITING = wordlist("exceed than over above beyond")
TARGETING = wordlist("deploy publish release upload default set")
VALUE_MARKS = wordlist("with to as is be are at via prefix suffix called named")

SYNONYMS = {
    **dict.fromkeys(("start", "starts", "starting", "begin", "begins", "beginning", "prefixed"), "prefix"),
    **dict.fromkeys(("end", "ends", "ending", "finish", "suffixed"), "suffix"),
    **dict.fromkeys(("max", "maximum"), "limit"),
}

RIVALS = (
    ("tabs tab spaces space", "indent indentation indenting"),
    ("npm pnpm yarn bun", "install installing package packages dependencies manager management scripts run"),
    ("pip uv poetry pipenv conda pdm", "install installing package packages dependencies manager management"),
    ("snake_case camelcase pascalcase kebab-case uppercase lowercase", "case"),
    ("single double", ""),
    ("rebase merge squash", ""),
    ("pytest unittest", "test testing run"),
    ("jest vitest mocha", "test testing run"),
    ("absolute relative", ""),
    ("english french german spanish korean japanese chinese portuguese", "language"),
)
"""Choices of which one excludes the rest, each with the words that go without saying."""
