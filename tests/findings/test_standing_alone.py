"""What is quoted makes sense alone, and what is only bookkeeping weighs too little to be quoted."""

import pytest

from tesserae_core.compile.findings.changes import supersessions
from tesserae_core.compile.findings.sameness import fingerprint
from tesserae_core.compile.findings.tuning import QUOTED_FROM
from tests.support.turns import Run

LEAK = "It is never released when the job fails, so the next `migrate` hangs."


def quoted(run, subagent=False):
    return [found.text for found in run.found(subagent) if found.weight >= QUOTED_FROM]


@pytest.mark.parametrize(
    "text",
    [
        "Added a section to `docs/locks.md` that explains the bug, but it does not cover the new worker.",
        "The next step is the slow `export()` in `billing/`, but that is a larger job than the others were.",
        "The tracker overstates this: `invoice_test.py` does not cover refunds, but it is marked finished.",
        "The change is narrow but only touches `cart.py`, and it does not alter what `total()` returns.",
    ],
)
def test_bookkeeping_is_found_but_not_quoted(text):
    run = Run().user("Go on.").assistant(text)
    assert (len(run.found()), quoted(run)) == (1, [])


def test_a_change_with_its_reason_is_quoted():
    text = "Replaced floats with `Decimal` in `cart.py`, because large orders lost a cent."
    assert quoted(Run().user("Go on.").assistant(text)) == [text]


@pytest.mark.parametrize(
    "heading",
    [
        "## Finding 2 (HIGH) — The deploy lock leaks",
        "## 4b. The deploy lock leaks (lines 10-31)",
        "## The deploy lock leaks (Severity: HIGH)\n\n### Detailed analysis",
        "# Code review summary\n\n## Findings\n\n### The deploy lock leaks",
    ],
)
def test_a_heading_is_carried_without_its_bookkeeping(heading):
    assert quoted(Run().say("report", f"{heading}\n\n{LEAK}"), True) == [f"The deploy lock leaks: {LEAK}"]


def test_numbered_points_stand_apart_without_their_numbers():
    points = [
        "**The lock leaks** — `deploy()` never releases it when a job fails, so the next run hangs.",
        "**Refunds are lost** — `refund()` silently ignores a timeout, because it catches every error.",
    ]
    report = "\n".join(f"**{number}. {point[2:]}" for number, point in enumerate(points, 3))
    assert quoted(Run().say("report", report), True) == points


def test_the_rest_of_a_long_point_is_led_in_by_its_start():
    filler = " ".join(f"The `queue_{no}` worker takes the lock before it reads a job." for no in range(7))
    rest = "A second worker then hangs in `acquire()`, because the lock has no timeout."
    texts = quoted(Run().say("report", f"High: the deploy lock leaks on failure. {filler} {rest}"), True)
    assert f"High: the deploy lock leaks on failure: {rest}" in texts


def test_a_yes_carries_its_question():
    question = "Can I restart the export during a deploy?"
    answer = "Yes, it is safe, because the worker only reads from the replica."
    assert quoted(Run().user(question).assistant(answer)) == [f"Asked “{question}”: {answer}"]


def test_a_terse_rule_says_what_it_broke_into_and_is_still_the_same_rule():
    run = Run().say("command", "gh api issues | head").user("and remember to use pagination")
    ((kind, text),) = run.said()
    assert (kind, text) == ("rule", "remember to use pagination (replying to: `gh api issues`)")
    assert fingerprint("rule", text) == fingerprint("rule", "Remember to use pagination.")


def test_what_a_rule_replied_to_replaces_no_other_rule():
    rules = [("old", 0, "Always use npm."), ("new", 1, "keep it short (replying to: “Done. Never use npm.”)")]
    assert supersessions(rules) == []


@pytest.mark.parametrize("words", ["/execute-plan use subagents", "why don't you just clone it instead"])
def test_steering_one_task_is_no_rule(words):
    assert "rule" not in dict(Run().say("interrupt").user(words).said())


def test_a_habit_is_lifted_from_the_errand_before_it():
    said = Run().user("ok, fix the login, run the linter before each commit").said()
    assert said == [("rule", "run the linter before each commit")]


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("rule", "No, put the tests next to the source files, not in a folder."),
        ("rule", "stop adding emojis to commit messages"),
        ("rule", "I told you not to touch the migrations folder"),
        ("rule", "아니, npm 말고 pnpm 써"),
        ("rule", "커밋 전에는 린트 돌려줘"),
        ("rule", "Non, utilise pytest plutôt que unittest."),
        ("rule", "Les messages de commit doivent être en français."),
        ("decision", "We're going with SQLite because it needs no server."),
        ("decision", "DB는 Postgres로 가자. 동시 쓰기가 많아서."),
        ("decision", "On a choisi Redis pour le cache."),
        ("cause", "The build was failing because the lockfile was stale."),
        ("cause", "원인은 타임존 설정이었어. 서버가 UTC였거든."),
        ("cause", "Le problème venait du fuseau horaire : le serveur est en UTC."),
    ],
)
def test_everyday_words_are_understood(kind, words):
    assert Run().user(words).said() == [(kind, words)]


def test_a_run_of_one_test_is_not_quoted():
    assert quoted(Run().bash("pytest tests/a.py::test_one").bash("go test -run ''").bash("make")) == ["make"]


def test_an_unexplained_edit_that_mends_a_test_is_not_quoted():
    run = Run().bash("make", "FAILED test_total").say("edit", "cart.py").bash("make")
    assert ("fix" in dict(run.said()), quoted(run)) == (True, ["make"])
