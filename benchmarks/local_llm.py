"""Distil invented findings with a real OpenAI-compatible server, and count what its replies come to.

python -m benchmarks.local_llm http://127.0.0.1:11434/v1 MODEL
"""

import argparse

from benchmarks.workspace import scratch
from tesserae_core.distill.files import read_distilled
from tesserae_core.distill.results import Options
from tesserae_core.distill.run import distill
from tesserae_core.events import Event, Notice
from tesserae_core.providers.choice import Endpoint, checked_url
from tesserae_core.providers.servers import OpenAiServer
from tests.support.lessons import Lessons

FINDINGS = {
    "migrations": [
        "The migration hangs because the worker holds a lock on the orders table.",
        "Stopping the worker before `alembic upgrade head` fixed the hanging migration.",
    ],
    "invoices": [
        "Invoice PDFs show empty boxes because the container image has no CJK fonts.",
        "Adding fonts-noto-cjk to docker/Dockerfile fixed the invoice PDFs.",
    ],
    "webhooks": [
        "The payment provider sends a webhook again after 10 seconds with no answer.",
        "Orders were charged twice because handle_webhook did its work before answering.",
        "The webhook handler now stores the event id and answers at once.",
    ],
    "clock": [
        "The coupon tests fail near midnight because they compare a local date with a UTC date.",
        "Running the coupon tests with `TZ=UTC pytest tests/coupons` makes them pass.",
    ],
    "search": [
        "Product search was slow because the ILIKE query could not use an index.",
        "A trigram index on products.name took search from 900 ms to 12 ms.",
    ],
    "uploads": [
        "Image uploads over 1 MB fail with status 413 because of the proxy's default limit.",
        "Setting client_max_body_size in deploy/nginx.conf fixed the image uploads.",
    ],
}
"""Each is an agent of its own, so each takes one call."""


def show(event: Event) -> None:
    if isinstance(event, Notice):
        print(event.message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base_url")
    parser.add_argument("model")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one call")
    given = parser.parse_args()
    model = OpenAiServer(Endpoint(checked_url(given.base_url).rstrip("/")), given.model, given.timeout)
    with scratch() as memory:
        lessons = Lessons(memory.store)
        for role, texts in FINDINGS.items():
            lessons.add(role, texts)
        result = distill(memory.store, Options(max_llm_calls=2 * len(FINDINGS)), model, show)
        for file in filter(None, (read_distilled(memory.store, one.key) for one in result.agents)):
            for note in (note for note in file.notes if note.quality == "llm"):
                print(f"Accepted for {note.agent}: {note.title}\n  {note.body}")
    print(
        f"{result.llm_calls} calls: {result.accepted} accepted, {result.refused} refused, "
        f"{result.failed} failed"
    )
    if result.stopped:
        print(result.stopped)


if __name__ == "__main__":
    main()
