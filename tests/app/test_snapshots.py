"""Every pane, page, dialog and empty state. Accept a deliberate change with `--snapshot-update`."""

import asyncio
import re
from pathlib import Path

import msgspec
import pytest
from rich.console import Console

from tesserae_core.distill.results import AgentEstimate, Estimate
from tesserae_core.engine.state import Outcome
from tesserae_core.events import CycleStep, Distilling, Notice
from tesserae_core.transcripts.discovery import FoundProject
from tesserae_tui.app.live import Launch
from tesserae_tui.app.shell import Tesserae
from tests.app.driving import Person, using
from tests.app.fixed import NOW, REVIEWER, Fixed

pytestmark = pytest.mark.usefixtures("utc")

NARROW, WIDE = (80, 24), (120, 30)
LOOKS = pytest.mark.parametrize(
    ("size", "theme"), [(NARROW, "dark"), (WIDE, "light")], ids=["narrow", "wide"]
)

TOUR = {
    "tree": "G",
    "memory": "enter",
    "by topic": "s",
    "evidence": "enter",
    "transcript": "enter",
    "manager's view": "escape escape s v",
    "search": "v / l o c k",
    "context": "escape t g o enter",
    "ledger": "L",
    "audit": "A",
    "edits": "U",
    "connections": "4 l",
    "link": "enter",
    "filter": "escape / r e l e a s e space m i g",
    "parent": "escape 1 p p l n",
    "rename": "escape r p l a n n e r",
    "add": "escape a l e a d",
    "remember": "escape m",
    "correct": "escape 2 escape 2 C",
    "help": "escape ?",
    "palette": "escape 1 ctrl+p d i s",
}
EMPTY_TOUR = {
    "no sessions": "",
    "enable": "S",
    "embeddings": "escape E",
    "no hit": "escape / x",
    "no change": "escape w",
    "no ledger": "L",
    "no audit": "A",
    "no edit": "U",
}


def picture(person):
    """The text and the colours in it: small enough to review in a diff."""
    strips = person.app.screen._compositor.render_strips()
    styles = [segment.style for strip in strips for segment in strip if segment.text.strip()]
    colours = {colour.name for style in styles for colour in (style.color, style.bgcolor) if colour}
    return "\n".join([*(strip.text.rstrip() for strip in strips), " ".join(sorted(colours))])


async def tour(person, stops, snapshot):
    for name, keys in stops.items():
        for key in keys.split():
            await (person.type(key) if len(key) == 1 else person.press(key))
        assert picture(person) == snapshot(name=name)


@LOOKS
async def test_pages_and_dialogs(size, theme, snapshot):
    async with using(Fixed(), size, theme, now=lambda: NOW) as person:
        await tour(person, TOUR, snapshot)


@LOOKS
async def test_empty_states(size, theme, snapshot):
    async with using(Fixed(empty=True), size, theme, now=lambda: NOW) as person:
        await tour(person, EMPTY_TOUR, snapshot)


@LOOKS
async def test_a_paid_run_and_a_cycle(size, theme, snapshot, monkeypatch):
    async def run_command(root, command, report):
        if "--dry-run" in command:
            agents = [AgentEstimate(REVIEWER, "due", 14, 9, 12)]
            return msgspec.json.encode(Estimate("openai:qwen3", 12, 31_000, 4_200, None, agents))
        report(Distilling(REVIEWER, 12, 14, calls=9, max_calls=15, cached=9, fallbacks=1))
        return await asyncio.Future()

    monkeypatch.setattr("tesserae_tui.app.tasks.run_command", run_command)
    memory = Fixed(llm="openai:qwen3")
    async with using(memory, size, theme, now=lambda: NOW) as person:
        await tour(person, {"estimate": "d"}, snapshot)
        person.burst("y")
        await person.sees("9/15 calls")
        assert picture(person) == snapshot(name="distilling")
        await person.press("x")

        state = memory.runner.now
        state.step = "fade"
        memory.runner.events = [
            CycleStep("compress", "done", "1 agent distilled"),
            CycleStep("fade", "running"),
        ]
        await person.sees("▸ fade")
        await person.settle()
        assert picture(person) == snapshot(name="cycle")

        state.step, state.cycles, state.outcome = None, 1, Outcome("idle", folded=1, absorbed=4, demoted=2)
        memory.runner.events = [Notice("The embedding server did not answer. Start it, then retry.", "error")]
        await person.sees("last: 1 folded")
        await tour(person, {"changes": "w", "log line": "3 enter"}, snapshot)


@LOOKS
async def test_project_picker(size, theme, snapshot, monkeypatch):
    found = [
        FoundProject(Path("/projects") / name, 12, NOW, ["codex"], True) for name in ("shop-api", "billing")
    ]
    for name, projects in {"projects": found, "no project": []}.items():
        monkeypatch.setattr("tesserae_tui.app.shell.find_projects", projects.copy)
        async with using(None, size, theme) as person:
            assert picture(person) == snapshot(name=name)


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("size", [NARROW, WIDE], ids=["narrow", "wide"])
def test_colours(size, theme, snap_compare, monkeypatch):
    template = Console.export_svg.__kwdefaults__["code_format"]
    without_web_fonts = re.sub(r"\s*@font-face \{\{.*?\}\}|<!--.*?-->", "", template, flags=re.DOTALL)
    monkeypatch.setitem(Console.export_svg.__kwdefaults__, "code_format", without_web_fonts)
    app = Tesserae(Fixed(), Launch(now=lambda: NOW), theme)

    async def choose_reviewer(pilot):
        person = Person(app, pilot)
        await person.sees("reviewer")
        await person.press("G")

    assert snap_compare(app, terminal_size=size, run_before=choose_reviewer)
