import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.turns import Run

CAUSE = "The root cause is that the worker holds the lock while `migrate` runs."


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("cause", CAUSE),
        ("cause", "The test was flaky because it depended on the local time zone."),
        ("decision", "We chose SQLite instead of Postgres because the tool must run offline."),
        ("cause", "The root cause was a stale lock."),
        ("decision", "I decided to keep the queue in Redis."),
        ("decision", "I'll use SQLite rather than Postgres, because the tool must run offline."),
        ("open", "Refunds in other currencies are not yet handled, and are left for later."),
        ("cause", "La cause est que le cache garde l'ancien schéma après une migration."),
        ("cause", "원인은 마이그레이션 중에 워커가 잠금을 잡고 있기 때문입니다."),
        (
            "conclusion",
            "Pamięć podręczna przechowuje stary schemat po migracji, więc zapytania zwracają złe kolumny.",
        ),
    ],
)
def test_one_clear_statement_is_found(kind, text):
    assert Run().user("?").assistant(text).said() == [(kind, text)]


@pytest.mark.parametrize(
    "text",
    [
        "Let me check why the migration fails, because the log is not clear about it.",
        "Now I'll fix the root cause in `worker.py`:",
        "Done. All 42 tests pass and the branch is pushed.",
        "You're absolutely right! Would you like me to fix the bug in the worker instead?",
        "Understood. I'll keep that in mind from now on.",
        "Je vais regarder pourquoi la migration échoue dans le module de paiement.",
        "마이그레이션이 실패하는 원인을 확인해 보겠습니다.",
        "```\nERROR the root cause is unknown because the lock is missing\n```",
        "## Strengths\n\n- The code is clean and well organised, and follows the existing patterns properly.",
    ],
)
def test_narration_status_praise_and_logs_are_not(text):
    assert Run().user("?").assistant(text).said() == []


def test_the_user_can_name_a_cause_or_a_choice_too():
    choice = "We decided on SQLite because the tool must run offline."
    assert Run().user(CAUSE).user(choice).said() == [("cause", CAUSE), ("decision", choice)]


def test_narration_is_cut_from_round_a_cause():
    run = Run().assistant(f"Found it! {CAUSE} Let me fix that now.").bash("ls")
    (found,) = run.found()
    assert found.text == run.turns[0].text[found.start : found.end] == CAUSE


def test_an_item_carries_the_heading_that_it_needs():
    body = "It is never released when the job fails, so the next `migrate` hangs."
    (found,) = Run().say("report", f"## Findings\n\n### 1. The deploy lock leaks\n\n{body}").found(True)
    assert (found.title, found.text) == ("The deploy lock leaks", f"The deploy lock leaks: {body}")


def test_a_short_report_is_a_conclusion_and_its_task_is_not():
    run = Run().say("task", CAUSE).say("report", "Tax is computed in billing/tax.py.")
    assert run.said(subagent=True) == [("conclusion", "Tax is computed in billing/tax.py.")]


def test_a_report_in_json_gives_its_sentences():
    report = f'[\n  {{\n    "line": 7,\n    "summary": "{CAUSE}"\n  }}\n]'
    assert Run().say("report", report).said(subagent=True) == [("cause", CAUSE)]


def test_a_plan_counts_only_once_approved():
    plan = "Keep sessions in signed cookies rather than in Redis, so that no server holds state."
    assert Run().say("plan", plan).outcome("result").said() == [("decision", plan)]
    assert Run().say("plan", plan).outcome("refusal").said() == []


def test_a_rule_outweighs_a_cause_and_a_command():
    rule, command, cause = Run().user("Never push to main.").bash("make test").assistant(CAUSE).found()
    assert rule.weight > max(cause.weight, command.weight)


PIECES = [
    *(
        "\n",
        "\n\n",
        " ",
        ". ",
        ":",
        "- ",
        "  - ",
        "## ",
        "**",
        "```",
        "`",
        "|",
        "'",
        '"',
        "<<",
        " && ",
        "(",
        ",",
    ),
    *(
        "always ",
        "use ",
        "them ",
        " and ",
        "with 'x'",
        "make test",
        "git commit -m ",
        "you should ",
        "ensure that",
    ),
    *(CAUSE, "x" * 400, "word " * 90, "항상 ", "\ud800", "İ"),
]
KINDS = ["user", "assistant", "report", "plan", "answer", "refusal", "command", "result", "edit", "summary"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(KINDS), TEXTS, st.booleans()), max_size=6), st.booleans())
def test_any_run_gives_well_formed_excerpts(turns, subagent):
    run = Run()
    for kind, text, failed in turns:
        run.say(kind, text, f"t{len(run.turns) - 1}", failed)
        if kind == "command":
            run.outcome("result", text, failed)
    texts, found = {turn.id: turn.text for turn in run.turns}, run.found(subagent)
    assert len({(one.turn_ids[0], one.start) for one in found}) == len(found)
    for one in found:
        assert 0 < len(one.text) <= 1000
        assert 0 < len(one.title) < 80
        assert 0 < one.weight <= 1
        assert 0 <= one.start < one.end <= len(texts[one.turn_ids[0]])
