"""Everyday statements of a sentence or two, and the junk that looks like them."""

import pytest

from tesserae_core.compile.findings.tuning import QUOTED_FROM
from tests.support.turns import Run

TOLD = [
    "That's wrong. The invoice service listens on port 8443, not 8080.",
    "Please stop adding emojis to commit messages.",
    "Note: the deploy script needs AWS_PROFILE=prod to be set.",
    "Important: migrations go through alembic, no raw SQL.",
    "Our release branch is called trunk-stable.",
    "No, the config lives in /etc/shop, not in the repo.",
    "Incorrect. We're on Python 3.11.",
    "You've got it backwards: the gateway calls the ledger.",
    "Hey, quit adding comments to every line.",
    "FYI: CI runs on arm64.",
    "NB: `make seed` drops all tables.",
    "Reminder: secrets live in Vault.",
    "Don't use default exports.",
    "No semicolons in TypeScript files.",
    "We deploy from the release branch only.",
    "We use pnpm here, not npm.",
    "**Important:** the queue is at-least-once.",
    "Gotcha: the ORM caches relations per request.",
    "Let's stick with REST for the public API.",
    "You're wrong, the cache is per process.",
    "Note that the linter ignores the scripts folder.",
    "Remember the tests run in parallel.",
    "Side note: the proxy strips trailing slashes.",
]
ANSWERS = {
    "decision": [
        "Decided to keep the monolith because the team is small.",
        "We'll use UUIDs for order ids so they can't be guessed.",
        "I'm going with Postgres because we need transactions.",
        "Sticking with Jest, as Vitest can't run the legacy mocks.",
        "Decided against Kafka.",
        "Soft deletes it is, since audit needs the history.",
    ],
    "cause": [
        "It turns out the CSV parser drops rows with a BOM.",
        "Lesson: never trust the client's clock.",
        "The test is flaky because it depends on dict order.",
        "The page is slow because each row runs a query.",
        "Cause: two workers share one temp file.",
        "Found it: the regex is missing an anchor.",
        "The deadlock occurs when two refunds lock rows in opposite order.",
    ],
    "fix": [
        "Fixed by raising the pool size to 20; connections were exhausted under load.",
        "The fix was to await the flush.",
        "Solved it by moving the import inside the function.",
        "I fixed the crash by checking for an empty list.",
        "Deleting node_modules and reinstalling did the trick.",
        "The workaround is to run it twice.",
        "Patched the parser to accept trailing commas, which fixes the import.",
    ],
    "open": [
        "Pagination isn't supported yet.",
        "TODO: the retry logic for webhooks is still not implemented.",
        "Still open: retries are not implemented yet.",
        "Left for later: pagination of the export.",
        "I haven't tested this on Windows.",
        "The Safari bug remains unfixed.",
        "I skipped the CSV import for now.",
        "Next step: wire the webhook into billing.",
        "Limitation: only UTF-8 files are read.",
    ],
    "conclusion": [
        "Tax is computed in billing/tax.py.",
        "The entry point is cmd/server/main.go.",
        "The worker polls every 5 seconds.",
    ],
}
REPORTS = [
    "The upload handler does not check file size.",
    "No index exists on orders.customer_id, so the report query scans the whole table.",
    "Always run migrations before the deploy.",
    "Never run migrations before the deploy.",
    "Auth lives in middleware/session.ts.",
    "Passwords are hashed with MD5.",
    "Keep the timeout at 30 seconds.",
    "Sessions expire after 15 minutes.",
    "Based on my review, the migration locks the orders table.",
    "It is safe to delete the vendor folder.",
    "Le module de paiement ne valide pas les montants négatifs.",
    "Email is verified only at signup.",
    "The build is broken on Windows by a hard-coded slash.",
    "Migrations have been disabled in production since March.",
    "Deleted users can still log in.",
]
IDLE_USER = [
    "Add a health endpoint.",
    "Yes, go ahead.",
    "No, not that one.",
    "Stop working on that and look at the login bug.",
    "Can you look at the logs?",
    "Important: do this first.",
    "That's not what I asked for.",
    "Nope, same error.",
    "Wrong file.",
    "Note: this is urgent.",
    "No, do the other one first.",
    "No, delete the file.",
]
IDLE_ANSWERS = [
    "Done.",
    "Let me check the config.",
    "Fixed the typo.",
    "The build is running.",
    "PR #42 is open.",
    "The server is now running on port 3000.",
    "CI is green.",
    "The changes are in `src/app.ts`.",
    "No changes were needed.",
    "The fix is in place.",
    "I haven't committed yet.",
    "Created `src/health.py`.",
    "Ran 14 tests, all OK.",
    "I stopped because you asked me to.",
    "Done, see `out.txt`.",
]
IDLE_REPORTS = [
    "Done.",
    "All tests pass.",
    "Looks good to me.",
    "LGTM",
    "Everything is working as expected.",
    "Build succeeded.",
    "All done!",
    "I've completed the analysis.",
]


def quoted(run, subagent=False):
    return [found for found in run.found(subagent) if found.weight >= QUOTED_FROM]


@pytest.mark.parametrize("text", TOLD)
def test_what_the_user_tells_is_quoted(text):
    (found,) = quoted(Run().assistant("Added it.").user(text))
    assert text.endswith(found.text)


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in ANSWERS for text in ANSWERS[kind]])
def test_a_short_answer_is_quoted_as_what_it_is(kind, text):
    assert [(one.kind, one.text) for one in quoted(Run().user("Go on.").assistant(text))] == [(kind, text)]


@pytest.mark.parametrize("text", REPORTS)
def test_a_short_report_is_quoted(text):
    (found,) = quoted(Run().say("report", text), subagent=True)
    assert text.endswith(found.text)


def test_a_label_counts_in_a_long_message():
    todo = "TODO: add rate limiting."
    text = "The worker reads a job from the queue and then writes the row. " * 9 + f"\n\n{todo}"
    assert ("open", todo) in [(one.kind, one.text) for one in quoted(Run().user("Go on.").assistant(text))]


@pytest.mark.parametrize("text", IDLE_USER)
def test_requests_and_bare_objections_are_not_quoted(text):
    assert quoted(Run().assistant("Added it.").user(text)) == []


@pytest.mark.parametrize("text", IDLE_ANSWERS)
def test_status_in_an_answer_is_not_quoted(text):
    assert quoted(Run().user("Go on.").assistant(text)) == []


@pytest.mark.parametrize("text", IDLE_REPORTS)
def test_status_in_a_report_is_no_finding(text):
    assert Run().say("report", text).found(subagent=True) == []
