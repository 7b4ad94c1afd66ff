import shutil

import pytest

from tesserae_core.engine import jobs, tuning
from tesserae_core.events import CycleStep
from tesserae_core.store.gate import gate
from tests.support.claude import Transcript


@pytest.fixture(autouse=True)
def quick_surveys(monkeypatch):
    monkeypatch.setattr(tuning, "SURVEY_SECONDS", 0.05)
    monkeypatch.setattr(tuning, "PROJECT_QUIET_MS", 20)


def test_a_turn_resets_the_idle_timer_and_the_pause_after_it_consolidates(
    session, memory, start, monkeypatch
):
    monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")
    engine = start(pressure=0)
    before = engine.after().revision
    assert engine.after(200).countdown.idle == 100
    session.user("Always store money as integer cents, never as floats.")
    assert engine.until(lambda state: state.revision > before).countdown.idle == 300
    assert "integer cents" in memory.store.graph.read_text()
    graph = memory.store.graph.read_bytes()

    assert engine.after(299).cycles == 0
    assert engine.after(1).cycles == 0, "the timers are tested only at a check"
    state = engine.after(29)
    assert (state.cycles, state.outcome.trigger, state.outcome.agents) == (1, "idle", 1)
    steps = [(one.step, one.status) for one in engine.events if isinstance(one, CycleStep)]
    assert steps[1::2] == [("compress", "done"), ("fade", "done"), ("associate", "skipped")]
    assert memory.store.graph.read_bytes() == graph
    assert engine.after(270).countdown.idle == 30, "the floor, and a cycle's writes are no activity"


def test_the_ceiling_fires_however_busy_and_with_distillation_off_starts_nothing(session, project, start):
    engine = start(every=500)
    engine.after()
    for minute in range(2):
        engine.after(200)
        engine.until(lambda state: (project / "a.py").write_text("x") and state.countdown.idle == 300)
        assert engine.state.cycles == 0, minute
    engine.now += 100
    state = engine.state
    assert (state.step, state.outcome.trigger, state.outcome.skipped) == (
        None,
        "ceiling",
        "distillation is off",
    )


def test_no_consolidate_has_no_timers_but_can_be_asked(session, memory, start):
    engine = start(consolidate=False)
    state = engine.after(10**6)
    assert (state.countdown, state.cycles, state.distillation) == (None, 0, False)
    engine.runner.consolidate_now()
    assert engine.until(lambda state: state.outcome).outcome.agents == 1
    assert memory.store.distilled("claude-code:me:default").exists()


def test_it_waits_for_a_harness_folder_and_a_first_session(home, project, start, monkeypatch):
    monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")
    engine = start()
    assert engine.after().waiting
    assert engine.after(300).outcome.skipped == "nothing is compiled yet"
    assert not (project / ".tesserae").exists()
    Transcript(home, project).user("Never deploy on a Friday.")
    assert engine.until(lambda state: state.revision).problem is None


def test_another_projects_session_is_no_activity(session, home, tmp_path, start):
    engine = start()
    revision = engine.after().revision
    engine.after(100)
    Transcript(home, tmp_path / "other", "s2").user("Never use tabs.")
    engine.until(lambda state: state.step == "refresh")
    state = engine.after()
    assert (state.revision, state.countdown.idle) == (revision, 200)


def test_a_broken_setting_is_told_once_and_the_engine_goes_on_when_it_is_mended(session, memory, start):
    memory.refresh()
    memory.store.config.write_text("{")
    engine = start()
    assert "config.json" in engine.after().problem
    engine.after(30)
    assert sum("config.json" in line for line in engine.log) == 1
    memory.store.config.write_text('{"agent_distill": {"enabled": true}}')
    state = engine.after(1)
    assert (state.problem, state.distillation) == (None, True)


def test_a_cycle_waits_at_the_gate_and_can_be_cancelled_there(session, memory, start):
    memory.refresh()
    engine = start()
    engine.after()
    with gate(memory.store):
        engine.runner.consolidate_now()
        engine.until(lambda _: any("Waiting for another" in line for line in engine.log))
        assert not any(isinstance(event, CycleStep) for event in engine.events)
        engine.runner.cancel()
        assert engine.until(lambda state: state.outcome).outcome.skipped == "cancelled"
    assert not memory.store.distilled("claude-code:me:default").exists()


def test_a_second_engine_follows_asks_and_takes_over(session, memory, start):
    first = start(idle=77)
    first.after()
    second = start()
    state = second.state
    assert (state.mode, state.options.idle) == ("following", 77)
    assert 60 < state.countdown.idle <= 77
    assert any("Recompiled" in line for line in second.log)
    assert memory.engine.status().pid == state.pid

    second.runner.consolidate_now()
    assert first.after(1).outcome.trigger == "asked"
    followed = second.after(1)
    assert followed.outcome.agents == 1 and followed.revision > state.revision
    assert second.log[-1] == first.log[-1]

    first.runner.stop()
    assert first.state.mode == memory.engine.status().mode == "stopped"
    second.now += 1
    assert (second.state.mode, second.state.options.idle) == ("running", 300)


def test_a_crashed_job_is_reported_and_survived(session, start, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "_WORKER", "no_such_module")
        engine = start()
        assert "no_such_module" in engine.after().problem
    assert engine.after(30).problem is None


def test_a_project_that_vanishes_is_not_made_again(session, project, home, start, monkeypatch):
    monkeypatch.chdir(home)
    engine = start()
    engine.after()
    shutil.rmtree(project)
    assert "is gone" in engine.after(1).problem
    assert not project.exists()
