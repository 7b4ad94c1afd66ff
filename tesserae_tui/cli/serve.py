"""`tesserae mcp`."""

import click

from tesserae_tui.cli.hooks import refresh_in_background
from tesserae_tui.cli.output import Invocation, with_invocation


@click.command()
@click.option("--agent", metavar="KEY", help="Reach only this agent and those beneath it.")
@click.option("--refresh", is_flag=True, help="Also read new transcripts, in the background, on starting.")
@with_invocation
def mcp(run: Invocation, agent: str | None, refresh: bool) -> None:
    """Serve memory to an MCP client on stdin and stdout, until the client leaves."""
    memory = run.memory
    if refresh:
        refresh_in_background(memory.root)
    from tesserae_core.mcp.server import make_server

    make_server(memory, agent).run()
