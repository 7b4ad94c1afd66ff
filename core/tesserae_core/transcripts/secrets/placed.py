"""Secrets known by where they stand: in a URL, an HTTP header, a command or a foreign phrase."""

from collections.abc import Iterator

from tesserae_core.transcripts.secrets.scanning import (
    VALUE,
    Span,
    is_placeholder,
    is_scrambled,
    matches,
    pattern,
    value_span,
)

_URL = r"://[^\s\"'`<>\\]*+"
_USERINFO = r"://(?:[^/:@]{0,200}+(?:@[^/:@]{1,100}+)?:(?!\d+[/?#]|:)(?P<password>[^/]{1,500}(?!@[^./:]*/[^@/]*@)|[^?#]{1,100})|(?P<user>[\w-]{20,}+))@"
_SIGNED_URL = (
    r"(?i)(?:[?&](?:x-amz-|x-goog-)?(?:sig|signature)=|hooks\.slack\.com/(?:services|workflows|triggers)/"
    r"|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/webhookb2/)([\w%/+=@-]{16,})"
)
_HEADER = r"(?:\\{0,3}[\"'])?\]?[ \t]?[:=,][ \t]{0,8}(?:\\{0,3}[\"'`])?"
_CREDENTIAL = r"(?P<secret>[\w+/~-][\w.+/=~:-]*[\w+/=~-])(?![\w(])"
_SCHEME = r"(?P<scheme>bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm)"
_AUTHORIZATION = rf"(?i:authorization{_HEADER}(?:{_SCHEME} )?){_CREDENTIAL}"
_BEARER = rf"(?i:bearer) {_CREDENTIAL}"
_COOKIES = rf"(?i:cookie){_HEADER}(?P<jar>[\w.-]{{1,80}}=[^\n\"'`\\]*)"
_COOKIE = r"(?:^|; ?)(?!(?i:path|domain|expires|max-age|samesite)=)[\w.-]+=([^;\s]+)"
_SQL = rf"(?i:identified (?:with \w+ )?by ){VALUE}"
_SETTING = rf"(?i:config set (?:-\S+ )?\S{{0,200}}?(?:token|password|secret|_auth|api[_.-]?key) ){VALUE}"

_ARGUMENTS = r"(?:\\\r?\n|\"[^\"\n]{0,500}+\"|'[^'\n]{0,500}+'|[^\n|;&`]|[|;&](?=\w))*+"
_LOGIN = r"\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])"
_FLAGS = {
    b"mysql": r"\s-p(?=\S)",
    b"mariadb": r"\s-p(?=\S)",
    b"mongo": r"\s-p ",
    b"sshpass": r"^sshpass -p ?",
    b" login ": r"\s-p ",
    b"redis-cli": r"\s-a ",
    b"sqlcmd": r"\s-P ?",
    b"openssl": r"\s(?:-k |-pass(?:in|out)? pass:)",
    b"curl": _LOGIN,
}


_PASSWORD_IN_LATIN = (b"mot de passe", b"passwort", b"kennwort", b"contrase", b"senha", b"wachtwoord")
_PASSWORD_IN_SCRIPT = ("비밀번호", "비번", "패스워드", "パスワード", "密码", "密碼", "ароль")
_TOLD = r"(?:(?: (?:est|ist|lautet|es|is)\b)|[^!-~\n]|[:=]){1,16}+[\"'`]?([!#-&(-_a-~]+)"


def in_other_languages(text: str, folded: bytes) -> Iterator[Span]:
    """An odd-looking word just after the word for a password."""
    found = [
        match
        for word in _PASSWORD_IN_LATIN
        for match in matches(text, folded, word, rf"(?i:{word.decode()})(?:ña)?{_TOLD}")
    ]
    if not text.isascii():
        found += (
            m for word in _PASSWORD_IN_SCRIPT if word in text for m in pattern(word + _TOLD).finditer(text)
        )
    for match in found:
        value = match[1].rstrip(".,;")
        if is_scrambled(value, 6) and not is_placeholder(value):
            yield match.start(1), match.start(1) + len(value)


def in_urls(text: str, folded: bytes) -> Iterator[Span]:
    for url in matches(text, folded, b"://", _URL):
        if "@" in url[0]:
            for match in pattern(_USERINFO).finditer(text, *url.span()):
                if match["password"] and not is_placeholder(match["password"]):
                    yield match.span("password")
                elif is_scrambled(match["user"] or "", 20) and not text.endswith("ssh", 0, url.start()):
                    yield match.span("user")
        if "=" in url[0] or "hook" in url[0]:
            yield from (match.span(1) for match in pattern(_SIGNED_URL).finditer(text, *url.span()))


def in_headers(text: str, folded: bytes) -> Iterator[Span]:
    for cue, source in ((b"authorization", _AUTHORIZATION), (b"bearer ", _BEARER)):
        for match in matches(text, folded, cue, source):
            secret, schemed = match["secret"], match.groupdict().get("scheme")
            opaque = is_scrambled(secret, 6 if schemed else 12)
            named = pattern(r"(?i)[a-z_.-]*(?:token|key|credentials|header|auth[a-z]*)").fullmatch(secret)
            if (opaque or (schemed and len(secret) >= 8 and not named)) and not is_placeholder(secret):
                yield match.span("secret")
    for match in matches(text, folded, b"cookie", _COOKIES):
        for cookie in pattern(_COOKIE).finditer(match["jar"]):
            if len(cookie[1]) >= 6 and not is_placeholder(cookie[1]):
                yield match.start("jar") + cookie.start(1), match.start("jar") + cookie.end(1)


def in_commands(text: str, folded: bytes) -> Iterator[Span]:
    for match in matches(text, folded, b"identified ", _SQL):
        if match["quote"] in ("'", '"') and not is_placeholder(match["quoted"]):
            yield match.span("quoted")
    for match in matches(text, folded, b"config set ", _SETTING):
        if not is_placeholder(text[slice(*value_span(match))]):
            yield value_span(match)
    if b" -" not in folded:
        return
    for program, flag in _FLAGS.items():
        for command in matches(text, folded, program, _ARGUMENTS):
            for match in pattern(flag + VALUE).finditer(command[0]):
                start, end = value_span(match)
                if flag is _LOGIN:
                    start = command[0].find(":", start, end) + 1 or end
                value = command[0][start:end]
                if not is_placeholder(value) and not pattern(r"-.*|\d+:\d+").fullmatch(value):
                    yield command.start() + start, command.start() + end
