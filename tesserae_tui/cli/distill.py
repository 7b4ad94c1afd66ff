"""`tesserae distill`, `lint`, `ledger` and `agents topics`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click
import msgspec

from tesserae_core.instants import to_iso
from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, table, with_invocation

if TYPE_CHECKING:
    from tesserae_core.distill.results import Estimate, Result


@click.command()
@click.option("--agent", metavar="KEY", help="Distil this agent alone.")
@click.option("--dry-run", is_flag=True, help="Estimate calls and tokens; write nothing.")
@click.option("--max-llm-calls", type=click.IntRange(0), metavar="N", help="A hard cap, retries included.")
@click.option("--retry-fallbacks", is_flag=True, help="Ask again where a reply was refused or failed.")
@click.option("--full", is_flag=True, help="Ignore watermarks and the prior file. The cache still serves.")
@click.option("--jobs", type=click.IntRange(1, 64), default=1, metavar="N", help="Calls in parallel.")
@click.option("--extractive", is_flag=True, help="Make no call, even if a provider is set up.")
@with_invocation
def distill(run: Invocation, dry_run: bool, **given: Any) -> None:
    """Distil each agent's findings into notes that fit one read, leaves first and managers last."""
    from tesserae_core.distill.results import Options

    if dry_run:
        estimate = run.memory.notes.estimate(Options(**given))
        run.show(_as_a_run(estimate), _estimate_lines(estimate))
        return
    result = run.memory.notes.distill(Options(**given), run.report)
    run.show(result, _result_lines(result))
    if any(agent.status == "failed" for agent in result.agents):
        raise click.exceptions.Exit(1)


@click.command()
@with_invocation
def lint(run: Invocation) -> None:
    """Check the distilled files, and show each agent's backlog and forgetting. An error gives exit code 1."""
    problems = run.memory.notes.lint()
    rows = [(one.severity, one.code, one.agent, one.message) for one in problems]
    run.show(problems, table(rows) if rows else "No agents yet. Read the transcripts first: tesserae refresh")
    if any(problem.severity == "error" for problem in problems):
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--agent", metavar="KEY", help="This agent's entries alone.")
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=50, metavar="N", help="How many; 50 by default."
)
@with_invocation
def ledger(run: Invocation, agent: str | None, limit: int) -> None:
    """Show what was promoted, demoted and absorbed, and why. Newest first."""
    entries = run.memory.notes.ledger(agent, limit)
    rows = [(to_iso(one.at)[:10], one.agent, one.action, one.node_id, one.reason) for one in entries]
    run.show(
        [msgspec.structs.asdict(one) | {"at": to_iso(one.at)} for one in entries],
        table(rows) if rows else "Nothing has been demoted or absorbed.",
    )


@click.command()
@click.argument("key")
@with_invocation
def topics(run: Invocation, key: str) -> None:
    """Show an agent's table of contents, and save it as topics.md beside its distilled file."""
    found = run.memory.notes.topics(key)
    run.show(found, found.markdown.rstrip())


def _result_lines(result: "Result") -> Iterator[str]:
    rows = [(one.key, one.status, one.notes, one.fallbacks, one.chars) for one in result.agents]
    yield from table([("AGENT", "STATUS", "NOTES", "FALLBACKS", "CHARS"), *rows])
    if not result.provider:
        yield "No LLM was called."
        return
    yield (
        f"{count(result.llm_calls, 'call')} to {result.provider}, {result.input_tokens:,} tokens in and "
        f"{result.output_tokens:,} out. Notes: {result.accepted} accepted, {result.refused} refused, "
        f"{result.failed} failed."
    )
    if pending := sum(one.pending for one in result.agents):
        yield f"{result.stopped} Extractive until the next run: {count(pending, 'cluster')}."
    if any(one.fallbacks for one in result.agents):
        yield "To ask again for the fallbacks: tesserae distill --retry-fallbacks"


def _estimate_lines(estimate: "Estimate") -> Iterator[str]:
    rows = [(one.key, one.status, one.clusters, one.cached, one.calls) for one in estimate.agents]
    yield from table([("AGENT", "STATUS", "CLUSTERS", "CACHED", "CALLS"), *rows])
    if not estimate.provider:
        yield "The notes would be extractive, with no LLM call. Nothing was written."
        return
    cap = "" if estimate.max_llm_calls is None else f" The run would stop at {estimate.max_llm_calls}."
    yield (
        f"About {count(estimate.calls, 'call')} to {estimate.provider}, {estimate.input_tokens:,} tokens in "
        f"and {estimate.output_tokens:,} out.{cap} Nothing was written."
    )


def _as_a_run(estimate: "Estimate") -> dict[str, object]:
    """Scripts find a real run's fields too: nothing was called or written."""
    nothing = {"notes": 0, "fallbacks": 0, "chars": 0, "path": None}
    agents = [msgspec.structs.asdict(one) | nothing for one in estimate.agents]
    return msgspec.structs.asdict(estimate) | {"dry_run": True, "llm_calls": 0, "agents": agents}
