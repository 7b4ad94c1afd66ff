"""The commands that read memory: `query`, `context`, `ask`, `audit`, and `agents show` and `drill`."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

import click

from tesserae_core.events import Notice
from tesserae_core.recall.results import Evidence, Hit, View
from tesserae_tui.cli.output import Invocation, table, with_invocation

_AGENT = "An agent's key or role, or `org` for every distilled file."
_OWN = "Read a manager as a worker: its own findings and passages."


def _with_view(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose a view, and pass `text` and `view`."""

    @click.argument("words", metavar="TEXT", nargs=-1, required=True)
    @click.option("--agent", metavar="KEY", help=_AGENT)
    @click.option("--own", is_flag=True, help=_OWN)
    @click.option("--include-superseded", is_flag=True, help="Also what was replaced or absorbed.")
    @wraps(function)
    def run(
        words: tuple[str, ...], agent: str | None, own: bool, include_superseded: bool, **rest: Any
    ) -> None:
        function(text=" ".join(words), view=View(agent, own, include_superseded), **rest)

    return run


@click.command()
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="The most hits.")
@_with_view
@with_invocation
def query(run: Invocation, text: str, view: View, limit: int) -> None:
    """Search findings, notes and passages. Put `--` before a TEXT that starts with a dash."""
    found = run.memory.read.query(text, view, limit)
    _warn(run, found.warnings)
    run.show(found.hits, "\n\n".join(map(_hit, found.hits)))
    if not found.hits and not run.as_json:
        _say_nothing_matches(run)


@click.command()
@click.option(
    "--budget", type=click.IntRange(min=2), default=8000, show_default=True, help="The most characters."
)
@click.option("--multi-pool", is_flag=True, help="Reserve room for notes and profiles.")
@_with_view
@with_invocation
def context(run: Invocation, text: str, view: View, budget: int, multi_pool: bool) -> None:
    """Print cited Markdown about TEXT, for a prompt."""
    line_end = 0 if run.as_json else 1
    found = run.memory.read.context(text, view, budget - line_end, multi_pool=multi_pool)
    _warn(run, found.warnings)
    run.show(found, found.text)
    if not found.text and not found.warnings and not run.as_json:
        _say_nothing_matches(run)


@click.command()
@_with_view
@with_invocation
def ask(run: Invocation, text: str, view: View) -> None:
    """Answer with checked citations. With no LLM configured, print the best evidence."""
    found = run.memory.read.ask(text, view)
    _warn(run, found.warnings)
    run.show(found, found.text)


@click.command()
@click.option("--limit", type=click.IntRange(min=1), default=100, show_default=True, help="The most entries.")
@with_invocation
def audit(run: Invocation, limit: int) -> None:
    """List the drills into raw evidence, newest first."""
    found = run.memory.read.audit(limit)
    rows = [(one.timestamp, one.via, one.agent or "-", one.node_id, one.outcome) for one in found]
    run.show(found, table([("WHEN", "VIA", "AGENT", "NODE", "OUTCOME"), *rows]) if found else "")
    if not found and not run.as_json:
        run.say("Nobody has drilled yet.")


@click.command()
@click.argument("node_id", metavar="ID")
@click.option("--agent", metavar="KEY", help="Reach only this agent and those beneath it.")
@with_invocation
def drill(run: Invocation, node_id: str, agent: str | None) -> None:
    """Show a note's evidence, or the turns behind a finding. Every call is audited."""
    found = run.memory.read.drill(node_id, agent, "cli")
    _warn(run, found.warnings)
    run.show(found.refs, [f"{found.node.id}  {found.node.title}", *_refs(found.refs)])


@click.command()
@click.argument("key")
@click.option("--own", is_flag=True, help=_OWN)
@with_invocation
def show(run: Invocation, key: str, own: bool) -> None:
    """Show how an agent reads: its mode, and the distilled files in its view."""
    found = run.memory.read.explain(View(key, own))
    _warn(run, found.warnings)
    rows = [(one.key, one.notes, one.state, one.distilled_through or "-") for one in found.members]
    members = table([("MEMBER", "NOTES", "STATE", "DISTILLED THROUGH"), *rows])
    run.show(found, [f"{found.agent}  mode: {found.mode}", "", *members])


def _hit(hit: Hit) -> str:
    facts = [hit.id, hit.kind, hit.agent, (hit.timestamp or "")[:10], *hit.labels]
    title = [] if hit.timestamp or hit.title.rstrip("…") in hit.text else [hit.title]
    return "\n".join([f"{hit.score:.2f}  {'  '.join(filter(None, facts))}", *_indented([*title, hit.text])])


def _refs(refs: list[Evidence]) -> Iterator[str]:
    for ref in refs:
        facts = [ref.node_id, ref.kind, (ref.timestamp or "")[:10], *ref.labels]
        yield f"\n{ref.status:<8}  {'  '.join(filter(None, facts))}"
        yield from _indented([ref.text])


def _indented(texts: Iterable[str]) -> Iterator[str]:
    return (f"      {line}" for text in texts for line in text.splitlines() if line.strip())


def _warn(run: Invocation, warnings: Iterable[str]) -> None:
    for warning in warnings:
        run.report(Notice(warning, "warning"))


def _say_nothing_matches(run: Invocation) -> None:
    empty = not run.memory.agents.list()
    run.say("There is no memory yet. Read the transcripts: tesserae refresh" if empty else "Nothing matches.")
