import pytest

from tesserae_core.distill import automatic
from tesserae_core.engine.cycle import run_cycle
from tesserae_core.providers import configured
from tests.support.engines import Words

KEY = "claude-code:me:default"


@pytest.fixture
def enabled(monkeypatch):
    monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")


def test_it_is_skipped_without_a_graph(store, enabled):
    assert run_cycle(store, "idle").skipped == "nothing is compiled yet"
    assert not store.folder.exists()


def test_a_timed_cycle_needs_distillation_enabled_and_pressure(session, memory, monkeypatch):
    memory.refresh()
    assert run_cycle(memory.store, "idle", 0).skipped == "distillation is off"
    monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")
    assert run_cycle(memory.store, "idle").summary == "nothing new"
    assert run_cycle(memory.store, "idle", 0).agents == 1
    assert run_cycle(memory.store, "idle", 0).agents == 0


def test_refresh_and_compress_call_the_same_function_and_once_does_not(
    session, memory, enabled, cli, monkeypatch
):
    calls, real = [], automatic.distill_under_pressure
    monkeypatch.setattr(automatic, "distill_under_pressure", lambda *args: calls.append(args) or real(*args))
    assert cli("engine", "--once", "--consolidate-idle", 0, "--json").json["sessions"] == 1
    assert not calls
    memory.refresh()
    run_cycle(memory.store, "idle")
    assert len(calls) == 2


def test_a_failed_step_is_logged_and_the_next_runs(session, memory, enabled, monkeypatch):
    memory.refresh()
    memory.notes.distill()
    monkeypatch.setattr(automatic, "distill_under_pressure", lambda *_: 1 / 0)
    monkeypatch.setattr(configured, "configured_embedder", Words)
    events = []
    outcome = run_cycle(memory.store, "ceiling", report=events.append)
    assert outcome.failures == ["compress: ZeroDivisionError: division by zero"]
    ended = [(one.step, one.status) for one in events if getattr(one, "status", "running") != "running"]
    assert ended == [("compress", "failed"), ("fade", "done"), ("associate", "done")]


def test_asking_distils_but_is_no_consent_to_calls(session, memory, monkeypatch):
    memory.refresh()
    memory.store.config.write_text('{"agent_distill": {"enabled": true}}')
    monkeypatch.setattr(configured, "configured_model", lambda: pytest.fail("a model was fetched"))
    outcome = memory.engine.consolidate()
    assert (outcome.agents, outcome.llm_calls, outcome.failures) == (1, 0, [])
