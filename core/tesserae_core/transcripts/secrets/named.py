"""Secrets known by the name they are given: in settings, code, headers, flags and sentences.

The same name also appears in ordinary code, so the value is judged too. The surer the name and the
more literal the syntax, the less the value has to look like a secret.
"""

import re
from collections.abc import Iterator

from tesserae_core.transcripts.secrets.scanning import (
    VALUE,
    Span,
    is_placeholder,
    is_scrambled,
    pattern,
    places,
    value_span,
)

_CUES = (b"pass", b"pw", b"secret", b"token", b"key", b"auth", b"credential", b"_pat", b"salt")
_NAME_CHARS = 64

_LINK = (
    r"(?P<rest>[\w-]{1,48}+)(?:"
    r"(?:\\{0,3}[\"'`]\]?|\*\*)?(?:: ?(?:str|string|String|&str)(?= =))?"
    r"(?P<sign>[ \t]{0,40}+(?::=|=>|\?=|=(?![=~])|:(?![:/]))(?:\*\*(?= ))?[ \t]{0,40}+)"
    r"|(?P<tag>>)(?=[^<\s]{1,200}</)"
    r"|(?P<pair>[\"']?,?\s{1,40}[\"']?value[\"']?(?:: |=))"
    r"|(?P<verb>(?: (?:for|of|to|on) (?:[\w@.'-]{1,40} ){0,3}?[\w@.'-]{1,40})? (?:is|was|to)(?: now)?:? )"
    r"|(?P<space>[ \t]{1,8}+|[\"'], ?(?=[\"'])))"
)

_PASSWORD = r"(?:password|passwd|passphrase|passcode|(?:^|_|db|require|ssh|store|key)pass|_pwd?|^pwd?)"
_QUALIFIED = (
    r"(?:secret|(?:api|access|secret|private|auth|signing|encryption|master|license|account|app|client"
    r"|subscription|service|admin|role|hmac|jwt|webhook|deploy|shared)_?key"
    r"|(?:api|access|auth|refresh|bearer|session|bot|private|security|secret|oauth|github|gitlab|npm)_?token)"
)
_VAGUE = r"(?:token|(?:^|_)(?:key|auth|credentials?|pat|salt))"
_VARIANT = r"(?:_(?:\d+|v\d|base|base64|b64|hex|value|data|prod|production|staging|dev|test|live|old|new))*$"
_NOT_SECRET = (
    r"(?:^|_)(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|page|next|max|min"
    r"|num|eos|bos|pad|unk|first|second|has|is|use|by)_(?:key|token|pass|password|secret|auth)$"
)
_CODE = r"[&*!@]?[A-Za-z_$][\w$]*(?:[(\[{<]|(?:\??\.|::|->)[A-Za-z_]\w*(?:$|[^\w-]))|[&*][A-Za-z_]+$"
_PATH = r"(?:~|\.{1,2})/|/[a-z]+/|[a-z]+://|[\w./-]+\.(?:pem|key|json|txt|env|crt|ya?ml|go|py|[jt]s|rs|md)$"
_TYPES = frozenset(
    [
        *("str", "string", "bytes", "text", "int", "bool", "boolean", "number", "any", "object", "varchar"),
        *("required", "optional", "secretstr", "option", "unknown", "read", "write", "include", "await"),
    ]
)


def values(text: str, folded: bytes) -> Iterator[Span]:
    for cue in _CUES:
        if cue not in folded:
            continue
        done = 0
        for at in places(folded, cue):
            link = pattern(_LINK).match(text, at) if at >= done else None
            span = link and _secret_after(text, link)
            if span:
                done = span[1]
                yield span


def _secret_after(text: str, link: re.Match[str]) -> Span | None:
    at = link.start()
    before = text[max(0, at - _NAME_CHARS) : at]
    if link["space"] and not _may_take_argument(before, link["rest"]):
        return None
    head = pattern(r"(?:(?![nrt]\\)[\w-])*").match(before[::-1])
    lead = before[: len(before) - (head.end() if head else 0)]
    name = before[len(lead) :] + link["rest"]
    words = pattern(r"(?<=[a-z0-9])(?=[A-Z])|-").sub("_", name).lower().strip("_")
    if words in ("key", "token") and (qualifier := pattern(r"(\w+) $").search(lead[-12:])):
        words = f"{qualifier[1].lower()}_{words}"
    if not _ends(words, f"(?:{_PASSWORD}|{_QUALIFIED}|{_VAGUE})") or pattern(_NOT_SECRET).search(words):
        return None
    # A bounded look decides, so that a long word holding many names is not read once for each.
    match = pattern(VALUE).match(text, link.end(), link.end() + 300)
    if not match:
        return None
    start, end = _extent(match, link, lead)
    value = text[start:end]
    if is_placeholder(value) or not _is_secret(name, words, value, link, match, lead):
        return None
    return _extent(pattern(VALUE).match(text, link.end()) or match, link, lead)


def _may_take_argument(before: str, rest: str) -> bool:
    """A space alone joins a name to its value only in flags, settings and after `password` or `token`."""
    return before[-1:] in ("-", "_") or rest.lower() in ("password", "token", "secret", "key", "pass")


def _ends(words: str, noun: str) -> bool:
    return bool(pattern(noun + _VARIANT).search(words))


def _extent(match: re.Match[str], link: re.Match[str], lead: str) -> Span:
    """A bare value stops at the separator of the list it is in: a query, a connection string or XML."""
    start, end = value_span(match)
    if not match["quote"]:
        stops = r"</" if link["tag"] else r"[&#]" if lead[-1:] in ("?", "&") else r"[;&,][A-Za-z_ ]{2,30}="
        if stop := pattern(stops).search(match.string, start, end):
            end = stop.start()
    return start, end


def _is_secret(
    name: str, words: str, value: str, link: re.Match[str], match: re.Match[str], lead: str
) -> bool:
    quoted = bool(match["quote"] or link["tag"])
    sure = _ends(words, f"(?:{_PASSWORD}|{_QUALIFIED})") and name not in ("PASS", "Pass", "pass", "PWD")
    if pattern(_PATH).match(value) or (not quoted and pattern(_CODE).match(value)):
        return False
    if pattern(r"[A-Z]+(?:_[A-Z0-9]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)").fullmatch(value):
        return False
    flag = name.startswith("-")
    if link["verb"] or (link["space"] and not flag):
        return _is_told(words, value, sure, quoted and match["quote"] != "`", bool(link["verb"]))
    variable = name.isupper() and "_" in name
    if not sure:
        return _is_vague_secret(name, words, value, variable or flag)
    if is_scrambled(value, 4) or (value.isdigit() and len(value) >= 4):
        return quoted or " " not in value
    if value.lower() in _TYPES or value.lower().strip("_").replace("_", "") == words.replace("_", ""):
        return variable and link["sign"] == "="
    if quoted:
        return len(value) >= 3 and (
            not pattern(r"(?i)password|secret|token|key").search(value) or " " not in value
        )
    after = match.string[match.start("bare") + len(value) :][:2]
    if flag:
        return not value.startswith("-") and (link["sign"] == "=" or _is_argument(value))
    if link["sign"] == "=":
        return variable or name.isupper() or lead[-1:] in (";", "?", "&") or after[:1] not in (",", ")")
    # A line of YAML or INI, as opposed to a sentence, a keyword argument or a field of a struct.
    alone = after[:1] in ("", "\n", "\r") or after in ("\\n", " #")
    opens_line = not lead.rpartition("\n")[2].strip(" \t-+") or "_" in name or lead.endswith(".")
    return alone and opens_line and not pattern(r"(?i)(?:password|secret|token|key)s?$").search(value)


def _is_argument(word: str) -> bool:
    """False for the words that follow a flag when a sentence mentions it."""
    return len(word) > 4 and not word.isupper() and not pattern(_PROSE).fullmatch(word)


_PROSE = (
    r"flags?|options?|arguments?|parameters?|switch|value|instead|which|should|would"
    r"|takes|string|\w+(?:ed|ing)"
)


def _is_told(words: str, value: str, sure: bool, quoted: bool, verb: bool) -> bool:
    """In a sentence most words after `password is` are adjectives, so only an odd one counts."""
    if pattern(
        r"(?i)(?:sha|md|base|utf|aes|rsa|ed|argon|pbkdf|oauth|[hre]s|x)-?\d+[a-z]{0,2}(?:-[a-z]+)*|\d+-[a-z-]+"
    ).fullmatch(value):
        return False
    if sure and _ends(words, _PASSWORD):
        return is_scrambled(value, 6) or (verb and (quoted or (value.isdigit() and len(value) >= 4)))
    return (sure or _ends(words, "token")) and is_scrambled(value, 12 if verb and sure else 20)


def _is_vague_secret(name: str, words: str, value: str, setting: bool) -> bool:
    """`token` and `key` name many harmless things."""
    if name.lower() == "pass" or name == "PWD":
        return name != "PASS" and is_scrambled(value, 6) and not pattern(r"Test|test_|/").search(value)
    if _ends(words, "token"):
        return is_scrambled(value, 6 if setting else 10) or (setting and name.isupper() and len(value) >= 8)
    if setting and "_" in words:
        return is_scrambled(value, 12)
    hashlike = pattern(r"[a-f0-9]{40}|[a-f0-9]{64}|[a-f0-9-]{36}|.*[/:.].*").fullmatch(value)
    return is_scrambled(value, 20) and not (hashlike and words.endswith("key"))
