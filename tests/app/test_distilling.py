"""Paid runs, and the sleep cycle as the app shows it."""

import json
import re

from tesserae_core.engine.schedule import Options
from tesserae_core.recall.results import View
from tesserae_core.store.overlay import open_overlay
from tesserae_core.store.sidecar import LedgerEntry, open_sidecar
from tests.app.driving import using
from tests.support.claude import Transcript
from tests.support.engines import headless, until
from tests.support.lessons import summarise
from tests.support.llm import HANG, WRONG_JSON, Server


async def test_a_paid_run_asks_first_can_be_cancelled_and_retries_its_fallbacks(compiled, monkeypatch):
    with Server(lambda request: HANG) as server:
        server.choose(monkeypatch)
        async with using(compiled) as person:
            await person.choose("reviewer")
            person.burst("D", "enter", "y")  # typed before the estimate is shown, these are no yes
            await person.sees("About")
            await person.settle()
            assert "1 call to openai:scripted" in person.screen
            assert server.requests == []

            person.burst("y")
            await person.until(lambda: server.requests)
            await person.press("x")
            assert "Distilling was cancelled" in person.log

            server.script = lambda request: WRONG_JSON
            await person.press("D", "y")
            assert "fallback: R retries" in person.log
            file = compiled.store.distilled("claude-code:me:reviewer")
            assert '"fallback"' in file.read_text()

            server.script = lambda request: summarise(request.prompt)
            await person.press("R", "y")
            assert '"llm"' in file.read_text()
            assert '"fallback"' not in file.read_text()


async def test_the_idle_countdown_resets_runs_out_and_shows_what_changed(compiled, home, project):
    now = [0.0]
    options = Options(idle=60, check=1, pressure=0)
    async with using(compiled, options=options, clock=lambda: now[0]) as person:
        await person.press("S", "enter")
        assert json.loads(compiled.store.config.read_text())["agent_distill"] == {"enabled": True}
        now[0] = 45
        await person.sees("0:15")
        assert "5:59:15" in person.screen

        await person.until(lambda: not person.space.live.state.step)
        compiled.settings.enable_auto_distill(True)
        Transcript(home, project, "s3", day=2).user("Never deploy on a Friday afternoon.")
        await person.sees("1:00")

        now[0] = 120
        await person.sees("last: ")
        await person.press("w")
        assert all(step in person.log for step in ("compress", "fade", "associate"))
        assert "Idle cycle" in person.screen
        assert "New notes" in person.screen
        assert compiled.store.distilled("claude-code:me:reviewer").exists()


async def test_consolidate_now_finds_links_and_either_end_opens(compiled, home, project):
    Transcript(home, project, "s3", day=2).user("Why does it hang?").subagent(
        "planner", "The root cause is that the worker holds the advisory lock, so `alembic upgrade` waits."
    )
    compiled.refresh()
    with Server() as server:
        compiled.settings.setup_embeddings(base_url=server.url, model="words")
        async with using(compiled) as person:
            await person.press("c")
            await person.sees("↔")
            with open_overlay(compiled.store) as overlay:
                link = overlay.links()[0]
            await person.press("4", "l", "enter")
            assert person.space.explorer.subject == link.target
            await person.press("escape", "h", "enter")
            assert person.space.explorer.subject == link.source


async def test_the_app_follows_an_engine_that_already_runs(compiled, tmp_path):
    with headless("--consolidate-idle", 5400, log=tmp_path / "log") as engine:
        until(lambda: compiled.engine.status().pid)
        async with using(compiled) as person:
            await person.sees(f"engine {engine.pid}")
            assert person.space.live.state.options.idle == 5400
            await person.press("c")
            await person.until(lambda: "Consolidated" in person.log)
        assert engine.poll() is None


async def test_what_has_faded_is_in_the_ledger_and_still_opens(utc, compiled):
    [finding] = compiled.read.browse(View("planner")).findings
    with open_sidecar(compiled.store, write=True) as sidecar:
        sidecar.append_ledger([LedgerEntry(finding.agent, finding.id, "demoted", "no room", finding.at)])
    async with using(compiled) as person:
        await person.choose("reviewer")
        assert re.search(r"work 2 Mar [▂-█]▁+[▂-█] 3 Mar", person.screen)
        await person.press("L")
        assert "Nothing has been absorbed or demoted." in person.screen
        await person.choose("planner")
        await person.press("L")
        assert "demoted: no room" in person.screen
        assert "rollback" in person.screen
        await person.press("enter", "enter")
        assert "◆ source" in person.screen
