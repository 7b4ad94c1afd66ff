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
_JUDGED_CHARS = 300
"""A bounded look decides, so that a long word holding many names is not read once for each."""

_LINK = r"""(?x) (?P<rest>[\w-]{1,48}+)
  (?: (?:\\{0,3}["'`]\]?|\*\*)? (?::\ ?(?:str|string|String|&str)(?=\ =))?
      (?P<sign> [ \t]{0,40}+ (?::=|=>|\?=|=(?![=~])|:(?![:/])) (?:\*\*(?=\ ))? [ \t]{0,40}+ )
    | (?P<tag> > ) (?=[^<\s]{1,200}</)
    | ["']?,?\s{1,40}["']?value["']?(?::\ |=)
    | (?P<verb> (?:\ (?:for|of|to|on)(?:\ [\w@.'-]{1,40}){1,4}?)? \ (?:is|was|to)(?:\ now)?:?\  )
    | (?P<space> [ \t]{1,8}+ | ["'],\ ?(?=["']) ) )"""
_NAME_BACKWARDS = r"(?:(?![nrt]\\)[\w-])*"

_VARIANT = (
    r"(?:_(?:\d+|v\d|base|base64|b64|hex|value|data|prod|production|staging|dev|test|live|old|new))*\d?$"
)
_PASSWORD = rf"(?:password|passwd|passphrase|passcode|(?:_|db|require|ssh|store|key)pass|_pwd?){_VARIANT}"
_CREDENTIAL = (
    r"(?:secret|(?:api|access|secret|private|auth|signing|encryption|master|license|account|app|client"
    r"|subscription|service|admin|role|hmac|jwt|webhook|deploy|shared)_?key|(?:api|access|auth|refresh"
    rf"|bearer|session|bot|private|security|secret|github|gitlab|npm)_?token){_VARIANT}"
)
_TOKEN = rf"token{_VARIANT}"
_VAGUE = rf"{_TOKEN}|(?:^|_)(?:key|auth|credentials?|pat|salt|pass|pwd?){_VARIANT}"
_HARMLESS = (
    r"(?:^|_)(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|page|next|max|min"
    r"|num|eos|bos|pad|unk)_(?:key|token)$|(?:^|_)(?:has|is|use|first|second|single)_pass(?:word)?$"
)

_NOUN = r"(?i)pass|secret|token|key|cred"
_PATH = r"(?:~|\.{1,2})/|/[a-z]+/|[a-z]+://|[\w./-]+\.(?:pem|key|json|txt|env|crt|ya?ml|go|py|[jt]s|rs|md)$"
_VARIABLE = r"[A-Z]+(?:_[A-Z0-9]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$"
_PLAIN_CODE = (
    r"[&*!]?(?:(?:os|process|settings|config|cfg|self|this|env|secrets|var|args|opts|req|request)\.\w"
    r"|(?:\w+(?:\.|::))*(?:[A-Za-z]?[a-z_]{2,}+)++(?:32|64|256)?[(\[{<])"
)
_LIKELY_CODE = r"[&*!@]?[A-Za-z_$][\w$]*(?:[(\[{<]|(?:\??\.|::|->)[A-Za-z_])|[&*][A-Za-z_]+$"
_TYPE = (
    r"(?i)str|string|bytes|text|int|bool|boolean|number|any|object|varchar|required|optional|secretstr"
    r"|unknown|read|write|include|inherit|await|new|(?-i:[A-Z]\w+(?:Key|Token|Bytes|Type))"
)
_AFTER_FLAG_IN_PROSE = (
    r".{,4}|[A-Z_]+|flags?|options?|arguments?|parameters?|switch|value|instead|which|should|would|takes"
    r"|requires|needs|expects|accepts|[a-z]+(?:ed|ing)"
)
_JARGON = (
    r"(?i)(?:sha|md|base|utf|aes|rsa|ed|argon|pbkdf|oauth|[hre]s|x)-?\d+[a-z]{0,2}(?:-[a-z]+)*|\d+-[a-z-]+"
)
_IDENTIFIER = r"[a-f0-9]{40}|[a-f0-9]{64}|[a-f0-9-]{36}|.*[/:.].*"


def values(text: str, folded: bytes) -> Iterator[Span]:
    for cue in _CUES:
        if cue not in folded:
            continue
        done = 0
        for at in places(folded, cue):
            link = pattern(_LINK).match(text, at) if at >= done else None
            if link and _may_be_setting(link) and (span := _Setting(link).secret()):
                done = span[1]
                yield span


def _may_be_setting(link: re.Match[str]) -> bool:
    """A space alone joins few names to a value, and follows most words of a sentence."""
    if not link["space"] or link.string[link.start() - 1] in "-_":
        return True
    return link["rest"].lower() in ("password", "token", "secret", "key") or link["rest"].endswith("pass")


class _Setting:
    """A name, what links it to a value, and the value."""

    def __init__(self, link: re.Match[str]) -> None:
        self.link, self.text = link, link.string
        before = self.text[max(0, link.start() - _NAME_CHARS) : link.start()]
        head = pattern(_NAME_BACKWARDS).match(before[::-1])
        self.lead = before[: len(before) - (head.end() if head else 0)]
        self.name = before[len(self.lead) :] + link["rest"]
        self.words = pattern(r"(?<=[a-z0-9])(?=[A-Z])|-").sub("_", self.name).lower().strip("_")
        if self.words in ("key", "token") and (qualifier := pattern(r"(\w+) $").search(self.lead[-12:])):
            self.words = f"{qualifier[1].lower()}_{self.words}"
            if not self._named(_CREDENTIAL):
                self.words = self.name.lower()
        self.flag = self.name.startswith("-")
        self.variable = self.name.isupper() and "_" in self.name

    def secret(self) -> Span | None:
        sure = self._named(_PASSWORD) or self._named(_CREDENTIAL)
        if not (sure or self._named(_VAGUE)) or self._named(_HARMLESS):
            return None
        start = self.link.end()
        if not (match := pattern(VALUE).match(self.text, start, start + _JUDGED_CHARS)):
            return None
        span = self._extent(match)
        if not self._is_secret(
            self.text[span[0] : span[1]], match["quote"] or self.link["tag"], span[1], sure
        ):
            return None
        if span != value_span(match):
            return span
        return self._extent(pattern(VALUE).match(self.text, start) or match)

    def _named(self, names: str) -> bool:
        return bool(pattern(names).search(self.words))

    def _extent(self, match: re.Match[str]) -> Span:
        """A bare value stops at the separator of the list it is in: a query, a connection string or XML."""
        start, end = value_span(match)
        stops = "[&#]" if self.lead.endswith(("?", "&")) else r"</|[;&,][A-Za-z_ ]{2,30}="
        stop = None if match["quote"] else pattern(stops).search(self.text, start, end)
        return start, stop.start() if stop else end

    def _is_secret(self, value: str, quote: str | None, end: int, sure: bool) -> bool:
        if is_placeholder(value) or pattern(_PATH).match(value) or pattern(_VARIABLE).match(value):
            return False
        if not quote and (self.text.startswith(("...", "…"), end) or self._is_code(value)):
            return sure and is_scrambled(value, 16) and value.isalnum()
        if self.link["verb"] or (self.link["space"] and not self.flag):
            return self._is_told(value, quote, sure)
        if not sure:
            return self._is_opaque(value)
        if pattern(_TYPE).fullmatch(value) or _bare(value) == _bare(self.words):
            return self.variable and self.link["sign"] == "="
        if is_scrambled(value, 4) or (value.isdigit() and len(value) >= 4):
            return True
        if quote:
            return len(value) >= 3 and not (" " in value and pattern(_NOUN).search(value))
        return self._is_literal_word(value, self.text[end : end + 2])

    def _is_code(self, value: str) -> bool:
        if pattern(_PLAIN_CODE).match(value):
            return True
        if (
            self.flag
            or (self.variable and self.link["sign"] == "=")
            or not pattern(_LIKELY_CODE).match(value)
        ):
            return False
        return not is_scrambled(value, 4) or bool(pattern(_NOUN).search(value))

    def _is_told(self, value: str, quote: str | None, sure: bool) -> bool:
        """In a sentence most words after `password is` are adjectives, so only an odd one counts."""
        verb = bool(self.link["verb"])
        if pattern(_JARGON).fullmatch(value):
            return False
        if self._named(_PASSWORD):
            exact = quote in ("'", '"') or (value.isdigit() and len(value) >= 4)
            return is_scrambled(value, 6) or (exact and (verb or self.name.isupper()))
        return (sure or self._named(_TOKEN)) and is_scrambled(value, 12 if verb and sure else 20)

    def _is_opaque(self, value: str) -> bool:
        """`token`, `key` and `pass` name many harmless things."""
        setting = self.variable or self.flag or self.name.isupper()
        if self.words in ("pass", "pwd", "pw"):
            return is_scrambled(value, 6) and (self.name, self.link["sign"]) != ("PASS", ": ")
        if self._named(_TOKEN):
            return is_scrambled(value, 6 if setting else 10) or (self.name.isupper() and len(value) >= 8)
        if setting and "_" in self.words:
            return is_scrambled(value, 12)
        return is_scrambled(value, 20) and not (self._named("key$") and pattern(_IDENTIFIER).fullmatch(value))

    def _is_literal_word(self, value: str, after: str) -> bool:
        """Whether a plain word is the secret itself, and not a variable or the next word of a sentence."""
        tight = self.link["sign"] == "="
        if self.flag:
            return not value.startswith("-") and (tight or not pattern(_AFTER_FLAG_IN_PROSE).fullmatch(value))
        if tight:
            return self.name.isupper() or self.lead.endswith((";", "?", "&")) or after[:1] not in (",", ")")
        ends_line = after[:1] in ("", "\n", "\r") or after in ("\\n", " #")
        opens_line = not self.lead.rpartition("\n")[2].strip(" \t-+") or "_" in self.name
        identifier = pattern(r"\w+").fullmatch(value) and pattern(r"_|[a-z][A-Z]").search(value)
        if identifier and ("=" in (self.link["sign"] or "") or self.lead.endswith(("'", '"'))):
            return False
        return ends_line and opens_line and _bare(value) not in _bare(self.words)


def _bare(name: str) -> str:
    return name.lower().replace("_", "")
