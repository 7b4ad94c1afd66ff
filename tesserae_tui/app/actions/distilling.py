"""Distilling, and the two switches of the sleep cycle. Nothing is spent or fetched before a yes."""

from functools import partial
from typing import TYPE_CHECKING

from tesserae_core.distill.results import AgentResult, Estimate, Result
from tesserae_core.org.keys import ROOT
from tesserae_core.words import count
from tesserae_tui.app import figures, tuning
from tesserae_tui.app.dialogs.confirm import Confirm
from tesserae_tui.app.lines import Line, joined, role
from tesserae_tui.app.news import MOVES
from tesserae_tui.app.tasks import Task

if TYPE_CHECKING:
    from tesserae_tui.app.workspace import Workspace


async def distill(space: "Workspace", *, one: bool = False, retry: bool = False) -> None:
    key = space.agents.agent.key
    command = ["distill", *[f"--agent={key}"] * (one and key != ROOT), *["--retry-fallbacks"] * retry]
    question, cap = Confirm("Distil with an LLM?", None, "distil"), 0

    def run(*capped: str) -> None:
        space.tasks.start(Task("Distilling", [*command, *capped], partial(_summarise, space), Result))

    def estimated(estimate: Estimate) -> None:
        nonlocal cap
        if estimate.calls and question.is_active:
            cap = estimate.calls + max(2, round(estimate.calls * tuning.SPARE_CALLS))
            question.state(_bill(estimate, cap))
        else:
            question.action_answer(True)  # to a run that may make no call

    if not await space.lane.call(lambda: space.memory.settings.llm()):
        return run()
    await space.ask(question, lambda _: run(f"--max-llm-calls={cap}"))
    space.tasks.start_next(lambda: Task("Estimating", [*command, "--dry-run"], estimated, Estimate))
    return space.tasks.start_next(lambda: None if question.paragraphs else question.action_answer(None))


async def switch_auto_distill(space: "Workspace") -> None:
    on = not (space.live.state and space.live.state.distillation)

    def switch(_: object = None) -> None:
        def done(_: object) -> None:
            space.say(f"Automatic distillation is {'on' if on else 'off'}.")
            space.live.refresh()

        space.lane.run("switch", lambda: space.memory.settings.enable_auto_distill(on), done)

    if not on:
        return switch()
    llm = await space.lane.call(lambda: space.memory.settings.llm())
    cost: Line = [("No LLM is set up, so notes are extractive: nothing is sent or spent.", "dim")]
    if llm:
        cost = [
            (f"Cycles will send findings to {llm} without asking, a capped number of calls each.", "warn")
        ]
    what: Line = [("When you pause, the sleep cycle distils each agent under memory pressure, ", "")]
    what.append(("lets unread findings fade, and links related notes.", ""))
    return await space.ask(Confirm("Enable automatic distillation?", [what, cost], "enable"), switch)


async def set_up_embeddings(space: "Workspace") -> None:
    def done(_: object) -> None:
        space.live.refresh()
        space.tasks.start(Task("Linking notes", ["associate"], lambda _: space.live.ran("Linked notes", {})))
        space.changed("Embeddings are ready.")

    about: list[Line] = [
        [("An embedding model links related notes across agents, and improves search.", "")],
        [("It is downloaded once, about 23 MB, and runs on this machine. None of your text is sent.", "dim")],
    ]
    task = Task("Setting up embeddings", ["embeddings", "setup"], done)
    await space.ask(Confirm("Set up embeddings?", about, "download"), lambda _: space.tasks.start(task))


def _bill(estimate: Estimate, cap: int) -> list[Line]:
    due = sum(bool(agent.calls) for agent in estimate.agents)
    cached = sum(agent.cached for agent in estimate.agents)
    return [
        [
            ("About ", ""),
            (count(estimate.calls, "call"), "strong"),
            (" to ", ""),
            (estimate.provider or "", "agent"),
        ],
        [
            (f"{count(due, 'agent')}, about {estimate.input_tokens:,} tokens in ", ""),
            (f"and {estimate.output_tokens:,} out. The cache answers {count(cached, 'cluster')}.", ""),
        ],
        [(f"It stops at {cap} calls, retries included. x cancels, and keeps what is done.", "dim")],
    ]


def _summarise(space: "Workspace", result: Result) -> None:
    written = [agent for agent in result.agents if agent.status == "written"]
    for agent in written:
        space.log_pane.write(_outcome(space.org.name(agent.key), agent))
    failures = [f"{space.org.name(one.key)}: {one.error}" for one in result.agents if one.status == "failed"]
    for failure in failures:
        space.complain(failure)
    summary = f"Distilled {count(len(written), 'agent')}" if written else "Every agent is up to date"
    summary += f", {count(result.llm_calls, 'call')}." if result.provider else ", no LLM."
    if fallbacks := sum(agent.fallbacks for agent in result.agents):
        summary += f" {count(fallbacks, 'fallback')}: R retries."
    if result.stopped:
        summary += f" {result.stopped} d goes on."
    moves = {move: sum(getattr(agent, move) for agent in result.agents) for move in MOVES}
    space.live.ran(summary, {**moves, "LLM calls": result.llm_calls}, failures)
    space.say(summary)


def _outcome(name: str, agent: AgentResult) -> Line:
    facts: list[Line] = [[(count(agent.notes, "note"), "")], [(figures.short(agent.chars), "dim")]]
    facts += [[(f"{agent.cached} cached", "dim")]] * bool(agent.cached)
    facts += [[(count(agent.fallbacks, "fallback"), "bad")]] * bool(agent.fallbacks)
    return [(f"{role(name, 24)} ", "agent"), *joined(facts)]
