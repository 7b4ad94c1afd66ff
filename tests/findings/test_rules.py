import pytest

from tests.support.turns import Run


@pytest.mark.parametrize(
    "rule",
    [
        "Always run the migrations before the tests.",
        "Never push to main.",
        "From now on, use pnpm.",
        "We use pnpm in this repo, not npm.",
        "Use tabs for indentation.",
        "Use pnpm, not npm.",
        "No, use `uv run` instead of calling python directly.",
        "Don't mock the database in integration tests.",
        "Do not edit the generated files.",
        "Commit messages must be in English.",
        "All prices should be stored in cents.",
        "Please keep functions under 40 lines.",
        "I prefer small commits.",
        "Could you always ask before deleting a branch?",
        "Remember: the staging database is read-only.",
        "Rule: every handler checks the tenant id first.",
        "Make sure to run the linter before committing.",
        "In this project we never use default exports.",
        "Run `make lint` before every commit.",
        "Only use the staging bucket for uploads.",
        "Utilise toujours pnpm dans ce dépôt.",
        "Ne pousse jamais sur main.",
        "Les tests doivent toujours passer avant un commit.",
        "Désormais, les messages de commit sont en anglais.",
        "Nunca uses npm en este proyecto.",
        "Verwende immer pnpm statt npm.",
        "커밋하기 전에 항상 테스트를 실행해줘.",
        "main 브랜치에 직접 푸시하지 마.",
        "コミットの前に必ずテストを実行してください。",
        "不要直接推送到主分支。",
    ],
)
def test_a_standing_rule_is_kept_word_for_word(rule):
    assert Run().user(rule).said() == [("rule", rule)]


@pytest.mark.parametrize(
    "words",
    [
        "Fix the login bug.",
        "Please add a test for the parser and commit.",
        "Can you fix all the lint errors?",
        "Use the reviewer agent on this.",
        "Write tests for the cart module.",
        "Start working on the checkout page.",
        "Make sure the tests pass.",
        "Don't commit yet.",
        "Don't worry about the warnings.",
        "Never mind.",
        "It always fails on the second run.",
        "Why do we never close the file?",
        "I don't know why the cache is cold.",
        "The tests should pass now.",
        "They should have borders around them.",
        "thanks, looks good",
        "Ça ne marche toujours pas.",
        "Corrige le bug de connexion.",
        "로그인 버그를 고쳐줘.",
        "Here is the log:\n```\nWARN never use the default password\n```",
        "Look at this:\n> Always restart the pod first.",
        "Review this:\n\n# Guide\n\n## Style\n\nAlways use tabs.\n\n## Git\n\nNever rebase.",
    ],
)
def test_a_task_a_complaint_or_pasted_text_is_no_rule(words):
    assert "rule" not in [kind for kind, _ in Run().user(words).said()]


def test_a_rule_is_lifted_from_a_request_with_its_reason():
    run = Run().user("Fix the export. Never log card numbers. It breaks our audit. Then open a PR.")
    assert run.said() == [("rule", "Never log card numbers. It breaks our audit.")]


def test_a_rule_keeps_the_sentence_that_its_pronoun_needs():
    text = "We have a new style for table names. Always end them with '_t'."
    assert Run().user(f"Hello. {text}").said() == [("rule", text)]


def test_two_values_in_one_sentence_are_two_rules():
    assert Run().user("Always end table names with '_t' and view names with '_v'.").said() == [
        ("rule", "Always end table names with '_t'"),
        ("rule", "Always end … view names with '_v'."),
    ]


@pytest.mark.parametrize(
    "reason", ["use pnpm please", "여기서는 pnpm으로 설치해", "ici on installe avec pnpm"]
)
def test_the_reason_for_a_refusal_is_a_correction_in_any_language(reason):
    run = Run().say("command", "npm install").outcome("refusal", reason)
    assert run.said() == [("rule", f"{reason} (refused: `npm install`)")]


def test_an_answered_question_is_a_decision():
    run = Run().say("answer", "Quelle base de données ?\nPostgres")
    assert run.said() == [("decision", "Quelle base de données ?\nPostgres")]


def test_a_sub_agent_learns_no_rule_from_its_parent():
    assert Run().say("task", "Never edit files.").user("Always cite lines.").said(subagent=True) == []
