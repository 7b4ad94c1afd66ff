"""The user's last word: remember, pin, hide, correct, and guidance in their own editor."""

import os
import shlex
import subprocess
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from tesserae_core.org.keys import ROOT
from tesserae_core.store.edits import Edit
from tesserae_tui.app.dialogs.prompt import Prompt
from tesserae_tui.app.tasks import Task

if TYPE_CHECKING:
    from tesserae_tui.app.workspace import Workspace

_DONE = {
    "remember": "Remembered.",
    "pin": "Pinned.",
    "hide": "Hidden from every read.",
    "correct": "Corrected.",
}


async def remember(space: "Workspace") -> None:
    key = space.agents.agent.key
    whose = "the main agent" if key == ROOT else space.org.name(key)
    about = "Kept word for word, shown in its briefs, and never absorbed, demoted or reworded."
    prompt = Prompt(f"Remember for {whose}", about, "remember")
    await space.ask(prompt, lambda text: _edit(space, "remember", f"--agent={key}", "--", text))


def mark(space: "Workspace", action: str) -> None:
    if node_id := space.explorer.subject:
        _edit(space, action, "--", node_id)


async def correct(space: "Workspace") -> None:
    if node_id := space.explorer.subject:
        about = "Your words replace it everywhere. The old ones are kept as superseded."
        prompt = Prompt("Correct", about, "correct", " ".join((await space.explorer.text()).split()))
        await space.ask(prompt, lambda text: _edit(space, "correct", "--", node_id, text))


def undoing(space: "Workspace", edit: Edit) -> Task:
    done = f"Took back the {edit.action}."
    return Task("Undoing", ["undo", "--", edit.id], lambda _: space.changed(done))


def edit_guidance(space: "Workspace") -> None:
    key = space.agents.agent.key
    path = space.memory.notes.guidance_path(None if key == ROOT else key)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    problem = ""
    try:
        with space.app.suspend():
            try:  # inside, because an error that leaves `suspend` leaves the terminal suspended
                subprocess.run([*shlex.split(editor), str(path)], check=False)
            except (OSError, ValueError) as error:
                problem = (
                    f"The editor `{editor}` did not start: {error}. Set $EDITOR, or edit {path} yourself."
                )
    except SuspendNotSupported:
        problem = f"This terminal cannot open an editor. Edit {path} yourself."
    if problem:
        space.complain(problem)
    elif path.exists():
        space.changed(f"Guidance for {space.org.name(key)} is saved. d applies it.")


def _edit(space: "Workspace", action: str, *arguments: str) -> None:
    def done(edit: Edit) -> None:
        space.changed(_DONE[action], undoing(space, edit))

    space.tasks.start(Task("Saving your edit", [action, *arguments], done, Edit))
