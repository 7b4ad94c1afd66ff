"""`tesserae config`, `usage` and `embeddings`: settings, models and their cost."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click
import msgspec

from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, table, with_invocation

if TYPE_CHECKING:
    from tesserae_core.api.settings import Embeddings, Settings

_key_stdin = click.option("--key-stdin", is_flag=True, help="Read the API key from standard input.")


@click.group(invoke_without_command=True)
@with_invocation
def config(run: Invocation) -> None:
    """Show every setting and where it comes from, or change one."""
    if _hands_over(run):
        return
    settings = _settings(run)
    found = settings.all()
    rows = [(one.key, _text(one.value), one.source) for one in found]
    run.show(found, [*table([("KEY", "VALUE", "FROM"), *rows]), "", f"Your settings are in {settings.path}"])


@config.command("set")
@click.argument("key")
@click.argument("value", required=False)
@with_invocation
def set_(run: Invocation, key: str, value: str | None) -> None:
    """Change a setting. For an API key, leave VALUE out: it is then asked for, or read from stdin."""
    if value is None and not key.endswith(".api_key"):
        raise click.UsageError("Missing argument 'VALUE'.")
    typed = _read_key("API key") if value is None else value
    _change(run, lambda settings: settings.set(key, typed), key)


@config.command()
@click.argument("key")
@with_invocation
def unset(run: Invocation, key: str) -> None:
    """Put a setting back to its default."""
    _change(run, lambda settings: settings.set(key, None), key)


@config.command()
@click.option("--provider", type=click.Choice(["openai", "anthropic", "claude", "codex"]), required=True)
@click.option("--model", help="Needed for openai and anthropic.")
@click.option("--base-url", metavar="URL", help="Such as http://localhost:11434/v1 for Ollama.")
@_key_stdin
@with_invocation
def llm(run: Invocation, provider: str, model: str | None, base_url: str | None, key_stdin: bool) -> None:
    """Pick the LLM that writes notes and answers. `openai` is any OpenAI-compatible server."""
    key = _optional_key(key_stdin, ask=provider in ("openai", "anthropic") and bool(model))
    _change(run, lambda settings: settings.choose_llm(provider, model, base_url, key), "llm.provider")
    if not run.as_json:
        run.say("Try it: tesserae config test")


@config.command()
@with_invocation
def test(run: Invocation) -> None:
    """Make one small request to the chosen LLM."""
    trial = _settings(run).test_llm()
    spent = f"{count(trial.calls, 'call')}, {count(trial.input_tokens + trial.output_tokens, 'token')}"
    run.show(trial, f"{trial.provider}:{trial.model} answered ({spent}).")


@click.command()
@with_invocation
def usage(run: Invocation) -> None:
    """Show this project's LLM calls and tokens, by day."""
    spent = _settings(run).usage()
    head = ("DAY", "FOR", "PROVIDER", "MODEL", "CALLS", "UNANSWERED", "TOKENS IN", "TOKENS OUT")
    unanswered = sum(row.unanswered for row in spent.rows)
    total = ("total", "", "", "", spent.calls, unanswered, spent.input_tokens, spent.output_tokens)
    lines = table([head, *map(msgspec.structs.astuple, spent.rows), total])
    run.show(spent, lines if spent.rows else "No LLM call has been made for this project.")


@click.group(invoke_without_command=True)
@with_invocation
def embeddings(run: Invocation) -> None:
    """Set up the embeddings that improve search and link notes."""
    if not _hands_over(run):
        _show_embeddings(run, _settings(run).embeddings())


@embeddings.command()
@click.option("--provider", type=click.Choice(["onnx", "openai"]), help="A local model, or a server.")
@click.option("--model", help="A Hugging Face name, a folder, or the server's name for it.")
@click.option("--base-url", metavar="URL", help="An OpenAI-compatible server.")
@_key_stdin
@with_invocation
def setup(
    run: Invocation, provider: str | None, model: str | None, base_url: str | None, key_stdin: bool
) -> None:
    """Download the local model (23 MB, once), or try a server, and turn embeddings on."""
    key = _optional_key(key_stdin, ask=bool(base_url or provider == "openai"))
    state = _settings(run).setup_embeddings(
        run.report, provider=provider, model=model, base_url=base_url, api_key=key
    )
    _show_embeddings(run, state)


@embeddings.command()
@with_invocation
def status(run: Invocation) -> None:
    """Show the model in use, and how many vectors this project keeps."""
    _show_embeddings(run, _settings(run).embeddings())


@embeddings.command()
@with_invocation
def off(run: Invocation) -> None:
    """Stop using embeddings."""
    _show_embeddings(run, _settings(run).embeddings_off())


def _settings(run: Invocation) -> "Settings":
    """The user's own settings need no project."""
    from tesserae_core.api.settings import Settings
    from tesserae_core.store.project import NoProjectError

    try:
        return Settings(run.memory.store)
    except NoProjectError:
        return Settings()


def _hands_over(run: Invocation) -> bool:
    """Whether a subcommand follows. If so, it gets the options that were typed before its name."""
    context = click.get_current_context()
    if name := context.invoked_subcommand:
        context.default_map = {name: {"project": run.project, "as_json": run.as_json}}
    return bool(name)


def _change(run: Invocation, change: "Callable[[Settings], None]", key: str) -> None:
    """Show all that changed, since one setting can clear another."""
    settings = _settings(run)
    before = settings.all()
    change(settings)
    shown = [now for old, now in zip(before, settings.all(), strict=True) if now != old or now.key == key]
    run.show(shown, [f"{one.key} = {_text(one.value)}{_overridden(one.source)}" for one in shown])


def _overridden(source: str) -> str:
    return f" (from {source})" if source.isupper() else ""


def _show_embeddings(run: Invocation, state: "Embeddings") -> None:
    if state.provider is None:
        text = "Embeddings are off. To turn them on: tesserae embeddings setup"
    elif not state.ready:
        text = f"The files of {state.model} are missing. Run: tesserae embeddings setup"
    else:
        text = f"Embeddings are on: {state.model} ({state.provider}), {count(state.vectors, 'vector')} kept."
    run.show(state, text)


def _text(value: object) -> str:
    return "-" if value is None else value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _optional_key(from_stdin: bool, ask: bool) -> str | None:
    if from_stdin:
        return _read_key("API key")
    return _read_key("API key (Enter to skip)") or None if ask and sys.stdin.isatty() else None


def _read_key(question: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(question, "", hide_input=True, show_default=False, err=True))
    return sys.stdin.readline()
