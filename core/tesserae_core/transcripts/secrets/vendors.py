"""Keys that give themselves away by their issuer's prefix or structure, wherever they stand."""

import string
from collections.abc import Iterator

from tesserae_core.transcripts.secrets.scanning import Span, matches, pattern

_SHAPES = {
    # Clouds and hosting
    "AWS": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|ABSK[A-Za-z0-9+/=]{60}|bedrock-api-key-[\w+/=]{20}",
    "Google": r"AIza[\w-]{30}|ya29\.[\w.-]{20}|GOCSPX-[\w-]{20}|1//0[\w-]{30}",
    "Azure": r"[\w~.]{3}\dQ~[\w~.-]{30,40}[\w~-]|[A-Za-z0-9]{52}JQQJ9[9D]",
    "Alibaba": r"LTAI[A-Za-z0-9]{12}",
    "DigitalOcean": r"do[opr]_v1_[a-f0-9]{32}",
    "Fly": r"fo1_[\w-]{40}|fm[12][ar]?_[\w+/=]{40,}",
    "Heroku": r"HRKU-[\w-]{30}",
    "Netlify, Render, Vercel": r"(?:nf[pcoub]|rnd|vc[pkiar])_[A-Za-z0-9]{24}",
    "Supabase": r"sbp_[a-z0-9]{36}|sb_secret_[\w-]{20}",
    "Databricks": r"dapi[a-f0-9]{32}",
    "PlanetScale, Neon": r"pscale_(?:tkn|pw|oauth)_[\w.=-]{30,}|napi_[a-z0-9]{40}",
    "HashiCorp": r"hv[sbr]\.[\w-]{24}|[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40}",
    "Pulumi, Doppler": r"pul-[a-f0-9]{40}|dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}",
    "Tailscale": r"tskey-[\w-]{20}",
    "1Password, age": r"ops_eyJ[\w+/=]{40,}|AGE-SECRET-KEY-1[A-Z0-9]{40}",
    # Models
    "OpenAI, Anthropic": r"sk-(?:ant|proj|svcacct|admin|or|lf)-(?![a-z-]{0,40}(?![\w-]))[\w-]{12}",
    "OpenAI's older keys and their imitators": r"c?sk[-_](?:[\w-]{0,24}[_-])?[A-Za-z0-9]{16}",
    "Hugging Face, Groq, Replicate": r"(?:hf|api_org|gsk|r8)_[A-Za-z0-9]{30}",
    "xAI, Perplexity, Tavily": r"(?:xai|pplx|tvly(?:-dev|-prod)?)-[A-Za-z0-9]{30}",
    "NVIDIA, LangSmith, Pinecone": r"(?:nvapi-|lsv2_(?:pt|sk)_|pcsk_)[\w-]{30}",
    # Git hosts and builds
    "GitHub": r"gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{22}",
    "GitLab": r"gl(?:pat|ptt|dt|rt|cbt|ft|imt|oas|soat|agent|ffct)-[\w.-]{19,}[\w-]|GR1348941[\w-]{20}",
    "Atlassian": r"AT(?:ATT|CTT|BB)[\w=-]{28,}",
    "CircleCI, Buildkite, Sonar": r"CCIP(?:AT|RJ)_\w{30}|(?:bkua|sq[uap])_[a-f0-9]{40}",
    # Package registries
    "npm, Docker": r"npm_[A-Za-z0-9]{30}|dckr_(?:pat|oat)_[\w-]{20}",
    "PyPI": r"pypi-Ag[\w-]{30}",
    "RubyGems, crates, NuGet": r"rubygems_[a-f0-9]{40}|cio[A-Za-z0-9]{32}\b|oy2[a-z0-9]{43}",
    "Clojars, JFrog": r"CLOJARS_[a-z0-9]{40}|(?:AKCp|cmVmdGtu)[A-Za-z0-9]{50}",
    # Chat and mail
    "Slack": r"(?:xox[abcdeoprs](?:\.xox[bp])?|xapp)-\d[\w-]{10}",
    "Discord": r"[MNO][\w-]{23,27}\.[\w-]{6}\.(?![a-z_-]{27})[\w-]{27}",
    "Telegram": r"(?:bot)?\d{8,10}:AA[\w-]{30}",
    "Twilio, Meta": r"SK[a-f0-9]{32}\b|EAA[A-Z][A-Za-z0-9]{90}",
    "SendGrid, Brevo": r"SG\.[\w-]{16,32}\.[\w-]{16}|xkeysib-[a-f0-9]{40}",
    "Mailgun, Mailchimp": r"key-[a-f0-9]{32}\b|[a-f0-9]{32}-us\d\d?\b",
    "Resend": r"re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}",
    # Payments
    "Stripe": r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10}|whsec_[A-Za-z0-9+/=]{24,}",
    "Square, Braintree": r"sq0(?:atp|csp)-[\w-]{22}|access_token\$(?:production|sandbox)\$[\w$]{30,}",
    "Shopify": r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",
    # Other tools
    "Linear, Notion, Figma": r"(?:lin_(?:api|oauth)|ntn|secret)_[A-Za-z0-9]{40}|figd_[\w-]{30}",
    "Airtable, Postman": r"pat[A-Za-z0-9]{14}\.[a-f0-9]{64}|PMAK-[a-f0-9]{24}",
    "Sentry, Grafana": r"(?:sntry[su]|glsa)_[\w+/=]{30,}|glc_[A-Za-z0-9+/=]{32,}",
    "New Relic, PostHog": r"NR(?:AK|II|AA)-[\w-]{27}|phx_[A-Za-z0-9]{40}",
    "JSON Web Tokens": r"eyJ[\w-]{8,2000}+\.[\w-]{8,}+(?:\.[\w-]+){0,3}",
}

# A key may follow an escape such as `\n` or `%3D`, and always takes the rest of its word with it.
_ANY = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))(?:" + "|".join(_SHAPES.values()) + r")[\w-]*"

_CORE = (string.ascii_letters + string.digits + "_-").encode()
_CLASSES = bytes(ord("a" if byte in _CORE else "." if byte in b".+/=:~$" else " ") for byte in range(256))
_LONG_RUN = b"a" * 16

_BREAK = r"(?:\s|\\{1,4}[nr])"
_PRIVATE_KEY = (
    r"(?i:-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----)"
    # Between the lines may come the quotes of source code, the signs of a diff, or line numbers.
    r"(?P<body>(?:(?:\\{1,4}[nrt]|[\s\"',+>#*|→\\]|-(?!----)|\d{1,6}(?![\w+/=])){0,80}+"
    r"(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}|(?:[A-Za-z0-9+/=]|\\/){16,}+"
    r"|[A-Za-z0-9+/=]{1,15}+(?=[\"']?(?:$|\r?\n|\\+[nr]|\.\.\.|…| ?-----END))))++)"
    r"(?:[^-]{0,80}+-{5,6}END [A-Z0-9 ]{0,40}-----)?"
)
_PRIVATE_KEY_END = r"-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_TAIL_BACKWARDS = (
    r"(?:\s|[nr]\\{1,4}){1,40}+[A-Za-z0-9+/=]++(?:(?:\s|[nr]\\{1,4}){1,40}+[A-Za-z0-9+/=]{40,}+)++"
)
_PUTTY_KEY = r"Private-Lines: \d+(?P<body>(?:" + _BREAK + r"{1,4}[A-Za-z0-9+/=]{16,}+)++)"


def keys(text: str, folded: bytes) -> Iterator[Span]:
    """Every shape holds a long run of letters and digits, so only words with one are examined."""
    classes = folded.translate(_CLASSES)
    at = classes.find(_LONG_RUN)
    while at >= 0:
        end = classes.find(b" ", at)
        end = end if end >= 0 else len(text)
        for match in pattern(_ANY).finditer(text, classes.rfind(b" ", 0, at) + 1, end):
            yield match.span()
        at = classes.find(_LONG_RUN, end)


def private_keys(text: str, folded: bytes) -> Iterator[Span]:
    """Whole blocks, and those that `head`, `tail` or a harness has cut short at either end."""
    if b"private" not in folded:
        return
    for match in matches(text, folded, b"-----begin ", _PRIVATE_KEY):
        yield match.span()
    for match in matches(text, folded, b"private-lines: ", _PUTTY_KEY):
        yield match.span("body")
    previous = 0
    for match in matches(text, folded, b"-----end ", _PRIVATE_KEY_END):
        if tail := pattern(_KEY_TAIL_BACKWARDS).match(text[previous : match.start()][::-1]):
            yield match.start() - tail.end(), match.end()
        previous = match.end()
