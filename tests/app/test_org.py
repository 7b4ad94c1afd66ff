"""The first run, and changing the org from the keyboard."""

import json

from tesserae_core.api.memory import Memory
from tests.app.driving import using
from tests.support.claude import Transcript
from tests.support.files import snapshot

DEFAULT, REVIEWER, PLANNER = (f"claude-code:me:{role}" for role in ("default", "reviewer", "planner"))


def parents(memory):
    return {
        key: entry["parent"] for key, entry in json.loads(memory.store.registry.read_text())["agents"].items()
    }


async def test_the_first_run_imports_draws_the_org_and_distils(recorded, home, project):
    async with using(recorded) as person:
        await person.sees("  └ reviewer")
        assert parents(recorded) == {DEFAULT: "org:root", PLANNER: DEFAULT, REVIEWER: DEFAULT}
        await person.choose("reviewer")
        assert "advisory lock" in person.screen
        assert not recorded.store.distilled(REVIEWER).exists()

        await person.press("d")
        assert "Distilled 3 agents, no LLM." in person.log
        assert "advisory lock" in recorded.store.distilled(REVIEWER).read_text()
        assert person.screen.count("fresh") == 4

        Transcript(home, project, "s3", day=2).user("Audit it.").subagent(
            "security", "The cause is a stale token."
        )
        await person.sees("  └ security")
        assert parents(recorded)["claude-code:me:security"] == DEFAULT
        assert person.space.agents.agent.key == REVIEWER


async def test_a_project_with_no_transcripts_says_so_and_writes_nothing(project):
    async with using(Memory(project)) as person:
        await person.sees("No sessions yet.")
        await person.press("p", "r", "enter", "enter", "v", "L")
        assert "error" not in person.log
    assert [path.name for path in project.iterdir()] == [".git"]


async def test_add_a_manager_move_an_agent_and_undo_both(compiled):
    before = parents(compiled)
    async with using(compiled) as person:
        await person.choose("default")
        person.burst(*"alead", "enter")
        await person.sees("Added lead.")
        await person.settle()
        assert parents(compiled)["claude-code:me:lead"] == "org:root"
        assert person.space.agents.agent.label == "lead"

        await person.choose("default")
        await person.press("p")
        assert [choice.name for choice in person.app.screen.choices] == ["org", "lead"]
        await person.type("ld")
        await person.press("enter")
        assert parents(compiled)[DEFAULT] == "claude-code:me:lead"
        assert person.space.agents.agent.key == DEFAULT

        await person.type("zz")
        assert parents(compiled) == before


async def test_rename_validates_moves_the_files_and_is_undone(distilled):
    async with using(distilled) as person:
        await person.choose("reviewer")
        await person.type("rplanner")
        await person.press("enter")
        assert "exists already" in person.screen
        assert REVIEWER in parents(distilled)

        await person.press("ctrl+u")
        await person.type("-q [b]critic")
        await person.press("enter")
        renamed = "claude-code:me:-q [b]critic"
        assert distilled.store.distilled(renamed).exists()
        assert not distilled.store.distilled(REVIEWER).exists()
        assert "-q [b]critic" in person.screen
        assert person.space.agents.agent.key == renamed

        await person.press("z")
        assert distilled.store.distilled(REVIEWER).exists()
        assert person.space.agents.agent.key == REVIEWER


async def test_a_broken_registry_is_explained_and_left_alone(compiled):
    compiled.store.registry.write_text("{")
    before = snapshot(compiled.store.agents)
    async with using(compiled) as person:
        assert "registry.json" in person.log
        assert "Reading this project" not in person.screen
    assert snapshot(compiled.store.agents) == before
