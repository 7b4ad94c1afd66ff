"""Moving, renaming and adding agents, each with its undo."""

from typing import TYPE_CHECKING

from tesserae_core.api.agents import Agent
from tesserae_core.org.keys import ROOT, role_of
from tesserae_core.words import count
from tesserae_tui.app.dialogs.picker import Choice, Picker
from tesserae_tui.app.dialogs.prompt import Prompt
from tesserae_tui.app.tasks import Task

if TYPE_CHECKING:
    from tesserae_tui.app.workspace import Workspace

_CHOOSE = "org is the top of the chart. Move the cursor to an agent first."


async def set_parent(space: "Workspace") -> None:
    agent, org = space.agents.agent, space.org
    if agent.key == ROOT:
        return space.toast(_CHOOSE)

    def parents() -> list[Choice[str]]:
        keys = space.memory.agents.valid_parents(agent.key)
        return [Choice(key, org.name(key), "its manager now" if key == agent.parent else key) for key in keys]

    def moving(parent: str, undo: Task | None = None) -> Task:
        done = f"{org.name(agent.key)} now reports to {org.name(parent)}."
        command = ["agents", "set-parent", "--", agent.key, parent]
        return Task("Moving", command, lambda _: space.changed(done, undo, follow=agent.key))

    def move(parent: str) -> None:
        if parent != agent.parent:
            space.tasks.start(moving(parent, undo=moving(agent.parent)))

    return await space.ask(Picker(f"{org.name(agent.key)} reports to…", parents, "move"), move)


async def rename(space: "Workspace") -> None:
    agent = space.agents.agent
    if agent.key == ROOT:
        return space.toast(_CHOOSE)
    things = [count(agent.sessions, "session"), count(agent.freshness.notes, "note")]
    if reports := space.org.reports(agent.key):
        things.append(count(len(reports), "report"))
    about = f"Its {', '.join(things)}, guidance and links move with it. The old name stays as an alias."

    def renaming(old: str, new: str, *, undoable: bool) -> Task:
        def done(renamed: Agent) -> None:
            undo = renaming(renamed.key, old, undoable=False) if undoable else None
            space.changed(f"Renamed {role_of(old)} to {role_of(renamed.key)}.", undo, follow=renamed.key)

        return Task("Renaming", ["agents", "rename", "--", old, new], done, Agent)

    def check(typed: str) -> str:
        return space.memory.agents.new_key(typed, agent.key)

    prompt = Prompt(f"Rename {space.org.name(agent.key)}", about, "rename", role_of(agent.key), check)
    return await space.ask(prompt, lambda new: space.tasks.start(renaming(agent.key, new, undoable=True)))


async def add_manager(space: "Workspace") -> None:
    parent = space.agents.agent.parent
    about = (
        "A manager has no sessions: it reads only what its reports have distilled. "
        f"It will report to {space.org.name(parent)}. Then press p on an agent to move it beneath."
    )

    def done(added: Agent) -> None:
        gone = f"Removed {added.label}."
        undo = Task("Removing", ["agents", "remove", "--", added.key], lambda _: space.changed(gone))
        space.changed(f"Added {added.label}.", undo, follow=added.key)

    def add(name: str) -> None:
        space.tasks.start(Task("Adding", ["agents", "add", f"--parent={parent}", "--", name], done, Agent))

    await space.ask(Prompt("Add a manager", about, "add", check=space.memory.agents.new_key), add)
