"""Lists, keys, failures and themes, on the fixed memory."""

import re
from pathlib import Path

from msgspec.structs import replace
from textual.events import MouseScrollUp

from tesserae_core.api.settings import Settings
from tesserae_core.events import Notice
from tesserae_tui.app.dialogs.help import key_groups
from tesserae_tui.app.keys import key_names
from tests.app.driving import using
from tests.app.fixed import DEFAULT, PLANNER, REVIEWER, Fixed


def test_the_manual_lists_exactly_the_real_keys():
    manual = (Path(__file__).parents[2] / "docs" / "app.md").read_text(encoding="utf-8")
    keys = manual.partition("## Keys")[2].partition("\n## ")[0]
    assert re.findall(r"^\| (`.*) \| (.*) \|$", keys, re.MULTILINE) == [
        (" ".join(f"`{name}`" for name in key_names(binding)), binding.tooltip)
        for group in key_groups().values()
        for binding in group
    ]


async def test_a_filter_counts_triggers_nothing_and_survives_a_reload():
    memory = Fixed()
    async with using(memory) as person:
        await person.type("fplanner")
        assert "1 of 5" in person.screen
        await person.type(" qd")
        assert "Nothing matches" in person.screen
        await person.press("backspace", "backspace", "enter")
        memory.runner.now = replace(memory.runner.now, revision=1)
        await person.until(lambda: person.space.live.state.revision)
        await person.settle()
        assert "1 of 5" in person.screen
        await person.press("escape")
        assert "4 agents" in person.screen
        assert person.space.agents.agent.key == PLANNER


async def test_folding_the_mouse_and_copying():
    async with using(Fixed()) as person:
        await person.pilot.click("AgentsPane Rows", offset=(8, 4))
        await person.press("y")
        assert person.app.clipboard == REVIEWER
        await person.press("h", "h")
        assert person.space.agents.agent.key == DEFAULT
        assert len(person.space.agents.rows.listing.rows) == 2
        await person.press("l", "G", "enter", "Y")
        assert person.app.clipboard == "DistilledNote:a1"
        await person.press("j", "1", "k", "j", "enter", "Y")
        assert person.app.clipboard == "DistilledNote:c3"


async def test_the_log_follows_its_tail_until_the_cursor_leaves_it():
    memory = Fixed()
    async with using(memory) as person:
        memory.runner.events = [Notice(f"line {number}.") for number in range(50)]
        await person.sees("line 49.")
        await person.press("3", "g")
        memory.runner.events = [Notice("the latest")]
        await person.until(lambda: "the latest" in person.log)
        await person.settle()
        assert "line 0." in person.screen
        await person.press("G")
        memory.runner.events = [Notice("later still")]
        await person.sees("later still")


async def test_a_list_scrolled_with_the_wheel_stays_where_it_is():
    memory = Fixed()
    async with using(memory) as person:
        memory.runner.events = [Notice(f"line {number}.") for number in range(50)]
        await person.sees("line 49.")
        rows = person.space.log_pane.rows
        for _ in range(30):
            rows.post_message(MouseScrollUp(rows, 1, 1, 0, 0, 0, False, False, False))
        await person.sees("line 0.")
        memory.runner.events = [Notice("the latest")]
        await person.until(lambda: "the latest" in person.log)
        await person.settle()
        assert "line 0." in person.screen


async def test_a_failing_read_or_command_is_explained_and_the_app_goes_on():
    memory = Fixed()
    memory.drill = lambda *args, **options: 1 / 0
    async with using(memory) as person:
        await person.press("G", "enter", "enter")
        assert "ZeroDivisionError" in person.screen
        await person.press("escape", "d")
        assert "error The project /projects/shop-api is not a folder." in person.log
        await person.press("j")
        assert "Money is integer cents." in person.screen


async def test_the_theme_is_remembered():
    async with using(Fixed()) as person:
        await person.press("T")
    assert Settings().theme() == "light"


async def test_the_embedding_model_is_fetched_only_after_a_yes(monkeypatch):
    commands = []

    async def run_command(root, command, report):
        commands.append(" ".join(command))
        return b"{}"

    monkeypatch.setattr("tesserae_tui.app.tasks.run_command", run_command)
    memory = Fixed(empty=True)
    memory.runner.refresh_now = lambda: None
    async with using(memory) as person:
        await person.press("E", "escape")
        assert commands == []
        await person.press("E", "enter")
        assert commands == ["embeddings setup", "associate"]
