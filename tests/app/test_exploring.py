"""Reading memory, and correcting it."""

import shlex
import shutil
import sys
from contextlib import nullcontext

from tesserae_core.api.memory import Memory
from tesserae_core.recall.results import View
from tesserae_core.store.edits import read_edits
from tests.app.driving import using
from tests.support.claude import Transcript
from tests.support.corpora import SHARED, needs_shared
from tests.support.files import snapshot


async def test_three_keys_reach_the_turn_and_escape_comes_back(distilled):
    async with using(distilled) as person:
        await person.choose("reviewer")
        assert distilled.read.audit() == []
        await person.press("enter")
        place = person.space.explorer.rows.place
        await person.press("enter")
        assert all(word in person.screen for word in ("› evidence", "alive", "decay"))
        await person.press("enter")
        assert "◆ source" in person.screen
        assert "advisory lock" in person.space.explorer.rows.current.text
        assert [entry.via for entry in distilled.read.audit()] == ["app", "app"]

        await person.press("escape", "escape")
        assert person.space.explorer.rows.place == place
        await person.press("A")
        assert place.key in person.screen

        await person.choose("planner")
        person.burst("j", "enter", "enter", "enter")  # typed ahead of every load
        await person.sees("› transcript")


async def test_search_and_context_stay_within_the_agents_view(distilled):
    async with using(distilled) as person:
        await person.choose("planner")
        await person.type("/advisory lock")
        assert "Nothing here matches" in person.screen
        await person.press("escape")

        await person.choose("reviewer")
        await person.type("/advisory lock")
        assert {hit.agent for hit in person.space.explorer.rows.listing.rows} == {"claude-code:me:reviewer"}
        await person.press("enter")
        assert "› search ›" in person.screen

        await person.type("tupgrade hangs")
        await person.press("enter", "y")
        assert "advisory lock" in person.app.clipboard
        assert person.app.clipboard == distilled.read.context("upgrade hangs", View("reviewer")).text


async def test_a_manager_sees_nothing_until_its_report_is_distilled(compiled):
    async with using(compiled) as person:
        await person.choose("reviewer")
        await person.press("v")
        assert "as default sees it" in person.screen
        assert "advisory lock" not in person.screen
        await person.press("D")
        assert "advisory lock" in person.screen
        assert not compiled.store.distilled("claude-code:me:planner").exists()


async def test_remember_pin_hide_and_correct_are_kept_and_undone(compiled):
    def actions():
        return [edit.action for edit in read_edits(compiled.store)]

    async with using(compiled) as person:
        await person.choose("planner")
        await person.press("enter", "P")
        assert actions() == ["pin"]
        assert "pinned" in person.screen

        await person.press("H")
        assert "rollback" not in person.screen
        await person.press("z")
        assert actions() == ["pin"]
        assert "rollback" in person.screen

        await person.type("C--force is never used on tags.")
        await person.press("enter")
        assert read_edits(compiled.store)[-1].text == "--force is never used on tags."
        assert "rollback" not in person.screen

        await person.type("mDeploy on Tuesdays.")
        await person.press("enter")
        assert read_edits(compiled.store)[-1].agent == "claude-code:me:planner"
        assert "Deploy on Tuesdays" in person.screen

        await person.press("U", "G", "z")
        assert actions() == ["correct", "remember"]


async def test_guidance_opens_in_the_editor(compiled, monkeypatch):
    script = "import sys; open(sys.argv[1], 'w').write('Prefer commands.')"
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-S", "-c", script]))
    async with using(compiled) as person:
        monkeypatch.setattr(person.app, "suspend", nullcontext)
        await person.choose("reviewer")
        await person.press("e")
        assert compiled.notes.guidance_path("reviewer").read_text() == "Prefer commands."

        monkeypatch.setenv("EDITOR", "no-such-editor")
        await person.press("e")
        assert "`no-such-editor` did not start" in person.log


async def test_pick_a_project_then_switch_from_the_palette(compiled, home, tmp_path):
    other = tmp_path / "billing"
    (other / ".git").mkdir(parents=True)
    Transcript(home, other.resolve(), "b1").user("Never round an invoice total before tax is added.")
    Transcript(home, tmp_path / "vanished", "v1").user("Hello.")
    async with using(None) as person:
        await person.type("vanished")
        assert "gone" in person.screen
        await person.press("enter")
        await person.type("shop")
        await person.press("enter")
        await person.sees("reviewer")

        await person.press("ctrl+p")
        await person.type("another project")
        await person.press("enter")
        await person.type("billing")
        await person.press("enter")
        await person.sees("invoice total")
        assert "reviewer" not in person.screen
        assert (other / ".tesserae" / "graph.json").exists()
        assert compiled.engine.status().mode == "stopped"


@needs_shared
async def test_a_store_of_the_published_package_is_read_and_never_written(project):
    shutil.copytree(SHARED / "peer-store", project / ".tesserae")
    before = snapshot(project)
    async with using(Memory(project)) as person:
        assert "read-only" in person.screen
        await person.choose("reviewer")
        await person.press("d", "r", "c", "enter", "enter")
        assert "› evidence" in person.screen
        assert "alive" in person.screen
        assert "error" not in person.log
    assert snapshot(project) == before


async def test_hiding_a_notes_evidence_goes_back_to_the_notes(distilled):
    async with using(distilled) as person:
        await person.choose("reviewer")
        await person.press("enter", "enter", "H")
        assert [edit.action for edit in read_edits(distilled.store)] == ["hide"]
        assert "No node" not in person.screen and "› evidence" not in person.screen
