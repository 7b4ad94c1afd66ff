"""Text for an agent. The tags tell the importer not to learn it again when a transcript echoes it."""

from tesserae_core.recall.results import Hit
from tesserae_core.transcripts.model import SERVED_TAGS

OPEN, CLOSE = SERVED_TAGS


def served(text: str) -> str:
    """Tags inside the text lose their brackets, so that nothing can end it early. Its length is kept."""
    inside = text.replace(OPEN, f"({OPEN[1:-1]})").replace(CLOSE, f"({CLOSE[1:-1]})")
    return f"{OPEN}\n{inside}\n{CLOSE}"


def cited(hit: Hit) -> str:
    """A Markdown section that says what the hit is, whose, from when, and how far to trust it."""
    facts = [hit.kind or hit.type, hit.agent, (hit.timestamp or "")[:10], *hit.labels]
    heading = " ".join(" · ".join(filter(None, facts)).split())
    title = (
        ""
        if " ".join(hit.text.split()).startswith(hit.title.rstrip("…")) or hit.timestamp
        else f"**{hit.title}**\n"
    )
    quoted = "\n".join(f"> {line}".rstrip() for line in f"{title}{hit.text}".splitlines())
    return f"### [{hit.id}] {heading}\n{quoted}"
