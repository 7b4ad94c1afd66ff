import pytest

from tesserae_core.api.memory import Memory
from tests.support.claude import Transcript


@pytest.fixture
def memory(project):
    return Memory(project)


@pytest.fixture
def said(home, project, memory):
    """`said("a", "b")` records a session in which the user says a and the assistant b, and refreshes."""
    sessions = []

    def record(*texts, day=None):
        transcript = Transcript(home, project, f"t{len(sessions)}", len(sessions) if day is None else day)
        sessions.append(transcript)
        for place, text in enumerate(texts):
            (transcript.assistant if place % 2 else transcript.user)(text)
        memory.refresh()
        return transcript

    return record


@pytest.fixture
def org(home, project, memory):
    """`default` manages `reviewer` and `planner`. Findings hold `kept<role>`, only passages `raw<role>`."""
    main = Transcript(home, project, "main")
    main.user("Always stop the queue worker before a database migration, said keptdefault.")
    main.assistant("Let me check the migration rawdefault notes.")
    for role, conclusion in {
        "reviewer": "The migration hangs because the queue worker holds the table lock",
        "planner": "The release fails because the migration runs while the queue worker holds the table lock",
    }.items():
        report = (
            f"{conclusion} in `db/migrate.py`, per kept{role}.\n\n"
            f"The root cause is that the migration in `db/migrate.py` waits for the lock of the {role} queue."
        )
        task, content = f"Look into the migration raw{role}.", [{"type": "text", "text": report}]
        result = {"status": "completed", "agentId": role, "content": content, "prompt": task}
        main.tool(
            "Task",
            {"subagent_type": role, "description": "Look", "prompt": task},
            content,
            description="Look",
            **result,
        )
    memory.refresh()
    memory.agents.init()
    return main


@pytest.fixture
def distilled(org, memory):
    memory.notes.distill()
    return memory
