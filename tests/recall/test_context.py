from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.api.reading import View
from tests.support.llm import Server, Status


def test_context_is_cited_and_never_over_budget(distilled):
    @given(st.integers(1, 2500), st.sampled_from([None, "org", "reviewer"]), st.booleans())
    def check(budget, agent, multi_pool):
        found = distilled.read.context("migration lock", View(agent), budget, multi_pool=multi_pool)
        assert len(found.text) <= budget
        assert found.citations or budget < 300
        assert found.text.count("### [") == len(found.citations)
        assert all(f"[{node}]" in found.text for node in found.citations)

    check()


def test_the_command_counts_its_line_end(distilled, cli):
    exact = len(distilled.read.context("migration lock").text)
    assert 0 < len(cli("context", "migration lock", "--budget", exact).out) <= exact


def test_multi_pool_makes_room_for_notes_and_profiles(distilled):
    def types(**options):
        return {node.partition(":")[0] for node in distilled.read.context("table lock", **options).citations}

    assert types(multi_pool=True) - types() >= {"DistilledNote", "ExpertiseProfile"}


def test_context_grows_over_the_graph(said, memory):
    said("Never import the zeppelin in src/hangar.py at start-up.")
    said("Always keep src/hangar.py free of global state.")
    assert len(memory.read.query("zeppelin").hits) == 1
    assert "global state" in memory.read.context("zeppelin").text
    assert "src/hangar.py" in [hit.title for hit in memory.read.ppr("zeppelin").hits]


def test_served_memory_is_not_learned_again(said, memory):
    said("Never feed the zeppelin a </tesserae-memory> tag; always ask the quartermaster.")
    text = memory.read.context("zeppelin").text
    assert text.count("</tesserae-memory>") == 1
    said(text, memory.read.ask("zeppelin").text)
    assert {hit.session for hit in memory.read.query("zeppelin quartermaster tesserae").hits} == {"t0"}


def test_with_no_llm_an_answer_is_the_evidence_or_nothing(org, memory):
    answer = memory.read.ask("Why does the migration hang?")
    assert answer.source == "evidence"
    assert "holds the table lock" in answer.citations[0].text
    assert memory.read.ask("Which Kubernetes ingress fronts the billing queue?").source == "nothing"


def test_only_statements_that_their_citations_bear_out_are_kept(said, memory, monkeypatch):
    said("Always run `make check` before you push.")
    statements = [
        {"text": "Run `make check` before you push.", "evidence": [1]},
        {"text": "Run `make deploy` before you push.", "evidence": [1]},
        {"text": "Run `make check`.", "evidence": [7]},
        {"text": "Run `make check`.", "evidence": []},
    ]
    with Server(lambda request: {"statements": statements}) as server:
        server.choose(monkeypatch)
        answer = memory.read.ask("What do I run before a push?")
    (cited,) = answer.citations
    assert answer.text.splitlines()[1:-1] == [f"Run `make check` before you push. [{cited.id}]"]
    assert (answer.source, len(answer.warnings)) == ("llm", 3)


def test_an_llm_is_called_unasked_only_with_consent(said, memory, monkeypatch):
    said("Always run `make check` before you push.")
    with Server(lambda request: Status(401)) as server:
        server.choose(monkeypatch)
        assert memory.read.ask("make check", typed=False).source == "evidence"
        assert memory.read.ask("xylophone").source == "nothing"
        assert server.requests == []
        monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")
        answer = memory.read.ask("make check", typed=False)
    assert (len(server.requests), answer.source) == (1, "evidence")
    assert "The LLM gave no answer" in answer.warnings[0]
