import pytest

from tests.support.turns import Run


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("make test", "make test"),
        ("cargo clippy --all 2>&1 | tail -20", "cargo clippy --all"),
        ("cd /home/me/shop && CI=1 pnpm build > out.log && echo ok", "CI=1 pnpm build"),
        ("cd web && npm run lint", "cd web && npm run lint"),
        ("(source .venv/bin/activate && pytest -x)", "source .venv/bin/activate && pytest -x"),
        ('pytest -m "not (slow or gpu)"', 'pytest -m "not (slow or gpu)"'),
        ("./scripts/seed.sh", "./scripts/seed.sh"),
    ],
)
def test_a_command_that_works_is_kept_without_its_plumbing(typed, kept):
    assert Run().bash(typed).said() == [("command", kept)]


@pytest.mark.parametrize(
    "typed",
    ["ls tests", "grep -rn 'make test' . | head", "git status", "node --version", "python -c 'print(1)'"],
)
def test_looking_around_is_not(typed):
    assert Run().bash(typed).said() == []


def test_a_command_that_failed_or_never_ended_is_not():
    assert Run().bash("make test", "no rule").say("command", "make lint").said() == []


def test_a_repeated_command_is_one_finding_of_more_weight():
    (once,), (twice,) = Run().bash("make test").found(), Run().bash("make test").bash("make test").found()
    assert twice.weight > once.weight


def fixes(run):
    return [text for kind, text in run.said() if kind == "fix"]


def test_a_failure_is_paired_with_the_command_that_worked():
    run = Run().bash("pytest", "pytest: command not found").bash("ls").bash("uv run pytest")
    assert fixes(run) == ["`pytest` failed: pytest: command not found\nWorked: `uv run pytest`"]
    assert run.found()[0].turn_ids == ["t0", "t1", "t4"]


def test_a_failure_is_paired_with_its_explanation_and_edit():
    why = "The fixture hangs because the worker still holds the lock."
    run = (
        Run().bash("make test", "TimeoutError").assistant(f"{why} Let me fix it.").say("edit", "conftest.py")
    )
    assert fixes(run.bash("make test")) == [
        f"`make test` failed: TimeoutError\n{why}\nPassed after editing conftest.py"
    ]


def test_a_failure_is_paired_with_the_step_that_it_lacked():
    run = Run().bash("npm test", "connection refused").bash("docker compose up -d db").bash("npm test")
    assert fixes(run) == ["`npm test` failed: connection refused\nPassed after `docker compose up -d db`"]


def test_a_plain_retry_or_other_work_is_no_fix():
    assert fixes(Run().bash("go test ./...", "1 failed").bash("go test ./cart -run TestTotal")) == []
    assert fixes(Run().bash("make test", "flaky").bash("make test")) == []
    assert fixes(Run().bash("make test", "1 failed").bash("make lint").bash("git push")) == []


BODY = "Floats lost a cent on large orders, so totals are integers instead."


@pytest.mark.parametrize(
    "command",
    [
        f'git commit -m "Store prices in cents" -m "{BODY}"',
        f"git commit -q -F - <<'EOF'\nStore prices in cents\n\n{BODY}\nEOF",
        f"git add . && git commit -m \"$(cat <<'EOF'\nStore prices in cents\n\n{BODY}\n\n"
        'Co-Authored-By: A Model <a@example.com>\nEOF\n)"',
        f"gh pr create --title 'Store prices in cents' --body '## Summary\n{BODY}\n## Test plan\n- run it'",
    ],
)
def test_a_commit_message_gives_its_reason(command):
    (found,) = Run().bash(command).found()
    assert (found.title, found.text) == ("Store prices in cents", f"Store prices in cents: {BODY}")
    assert command[found.start : found.end] == BODY
