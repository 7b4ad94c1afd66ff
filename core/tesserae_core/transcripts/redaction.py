"""Replace secrets with a mark, before any text is stored or sent.

The rules are our own because they run on every turn. The maintained rule sets are scanners for
repositories: `detect-secrets` tries every expression on every line, at about a twentieth of
their speed, and the fast ones are separate programs. Each of our rules first looks for a
literal cue, and compiles its expression only when it finds one.
"""

from tesserae_core.transcripts.secrets import named, placed, vendors
from tesserae_core.transcripts.secrets.scanning import MARK, Span

_RULES = (
    vendors.keys,
    vendors.private_keys,
    named.values,
    placed.in_urls,
    placed.in_headers,
    placed.in_commands,
    placed.in_other_languages,
)
_PASSES = 4
"""A secret glued to another may show only once the first has gone."""


def redact(text: str) -> str:
    """The text with each secret replaced by `[redacted]`. Redacting it again changes nothing."""
    for _ in range(_PASSES):
        # One byte for each character, so that a place found in it is a place in the text.
        folded = text.encode("ascii", "replace").lower()
        spans = [span for rule in _RULES for span in rule(text, folded)]
        if not spans:
            break
        text = _replace(text, spans)
    return text


def _replace(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not pieces:
            pieces += text[done:start], MARK
        done = max(done, end)
    return "".join([*pieces, text[done:]])
