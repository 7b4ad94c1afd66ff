"""A small, fixed stand-in for the façade, so that snapshots change only when the app's drawing does."""

from pathlib import Path
from types import SimpleNamespace

from tesserae_core.api.agents import Agent
from tesserae_core.distill.status import Freshness
from tesserae_core.engine.schedule import Countdown
from tesserae_core.engine.state import Outcome, State
from tesserae_core.errors import InputError
from tesserae_core.instants import DAY, from_iso, to_iso
from tesserae_core.recall import results as r
from tesserae_core.store.edits import Edit
from tesserae_core.store.sidecar import LedgerEntry

NOW = from_iso("2026-03-20T14:30:00")
DEFAULT, REVIEWER, PLANNER = (f"claude-code:me:{role}" for role in ("default", "reviewer", "planner"))
PLUGIN = "claude-code:me:release-toolkit:changelog-consistency-checker"

LOCKS = (
    "Stop the worker before `alembic upgrade`: it holds the **advisory lock**.\n\n"
    "```sh\nsystemctl stop shop-worker && alembic upgrade head\n```"
)
NODES = [
    ("DistilledNote:a1", "gotcha", REVIEWER, "Migrations hang while the worker holds the lock", LOCKS, 3),
    ("DistilledNote:b2", "runbook", PLANNER, "Release order", "- Tag, then migrate, then deploy.", 2),
    ("DistilledNote:c3", "note", REVIEWER, "금액은 센트 단위의 정수", "Money is integer cents.", 5),
    ("SessionRule:d4", "rule", REVIEWER, "Never log card numbers", "Never log card numbers.", 0),
]


def _agent(key, parent, depth, sessions, freshness, mode="worker"):
    return Agent(key, key.split(":", 2)[2], parent, depth, mode, False, sessions, sessions * 4, freshness)


def _hit(node_id):
    _, kind, agent, title, text, _ = next((node for node in NODES if node[0] == node_id), NODES[3])
    return r.Hit(node_id, node_id.partition(":")[0], agent, title, text, kind=kind)


class Runner:
    def __init__(self, state):
        self.now, self.events = state, []

    def tick(self):
        events, self.events = self.events, []
        return events

    def state(self):
        return self.now

    def stop(self):
        pass


class Fixed:
    """With `empty`, a project that has no transcripts yet."""

    root = Path("/projects/shop-api")
    read_only = False

    def __init__(self, *, empty=False, llm=None):
        through = NOW - 2 * DAY
        org = [
            _agent(
                DEFAULT, "org:root", 0, 41, Freshness("fresh", 0, 0, 0, 36_000, 14, 0, through), "manager"
            ),
            _agent(PLANNER, DEFAULT, 1, 7, Freshness("stale", 0, 0, 0, 4_000, 3, 0, through)),
            _agent(PLUGIN, DEFAULT, 1, 2, Freshness("fresh", 0, 0, 0, 2_000, 2, 1, through)),
            _agent(REVIEWER, DEFAULT, 1, 18, Freshness("stale", 2, 9_000, 0.4, 21_000, 9, 0, through)),
        ]
        state = State(mode="running", countdown=Countdown(112, 18_760, 20, "idle"), waiting=empty)
        if not empty:
            state.outcome, state.distillation, state.embeddings = (
                Outcome("idle", added=3, links=2),
                True,
                True,
            )
        self.runner = Runner(state)
        self.some = (lambda rows: []) if empty else list
        self.engine = SimpleNamespace(start=lambda *_: self.runner)
        self.settings = SimpleNamespace(llm=lambda: llm)
        self.agents = SimpleNamespace(
            list=lambda: self.some(org),
            has_registry=lambda: True,
            activity=lambda key: [NOW - days * DAY for days in (40, 39, 39, 30, 22, 21, 21, 21, 9, 2)],
            valid_parents=lambda key: ["org:root", *(agent.key for agent in org if agent.key != key)],
            new_key=self.new_key,
        )
        faded = LedgerEntry(REVIEWER, "SessionRule:d4", "demoted", "unread for 94 days", through)
        self.notes = SimpleNamespace(ledger=lambda *_: self.some([faded]))
        memo = Edit("Memo:e5", "remember", NOW, text="Never log card numbers.")
        self.edits = SimpleNamespace(list=lambda: self.some([memo]))
        self.read = self

    def new_key(self, typed, renaming=None):
        if typed == "planner":
            raise InputError(f"{PLANNER} exists already. Choose another name.")
        return f"claude-code:me:{typed}"

    def browse(self, view, as_manager=False):
        entries = [
            r.Entry(id_, id_.partition(":")[0], kind, agent, title, NOW - 9 * DAY, members)
            for id_, kind, agent, title, _, members in self.some(NODES)
            if view.agent in (None, "org", agent)
        ]
        notes = [entry for entry in entries if entry.members]
        return r.Listing(view.agent, "worker", notes, [] if as_manager else entries[len(notes) :])

    def node(self, node_id, view, record):
        return r.NodeContext(_hit(node_id), [])

    def query(self, text, view, limit, record):
        return r.Found([_hit(node[0]) for node in self.some(NODES) if text in node[4]])

    def context(self, text, view):
        return r.Context(f"# Context\n\n{LOCKS} [DistilledNote:a1]", ["DistilledNote:a1"])

    def drill(self, node_id, via):
        said = {
            "alive": "Stop the worker before alembic upgrade.",
            "changed": "The lock is taken in worker/start.py.",
            "absorbed": "The upgrade timed out after 60 s.",
        }
        refs = [
            r.Evidence(
                f"SessionFix:{n}",
                status,
                text,
                "SessionFix",
                "fix",
                REVIEWER,
                text,
                to_iso(NOW - n * 30 * DAY),
                0.9 / 3**n,
            )
            for n, (status, text) in enumerate(said.items())
        ]
        return r.Drill(_hit(node_id), [*refs, r.Evidence("SessionFix:9", "gone", "")])

    def turns(self, node_id, around, via):
        turns = [
            r.TurnShown("1", "command", to_iso(NOW), "alembic upgrade head"),
            r.TurnShown("2", "result", to_iso(NOW), "TimeoutError: lock not granted", failed=True),
            r.TurnShown("3", "assistant", to_iso(NOW), LOCKS, source=True, span=(0, 40)),
            r.TurnShown("4", "user", to_iso(NOW), "Good. Put that in the runbook."),
        ]
        return r.Turns(_hit(node_id), "Fix the hanging migration", turns)

    def audit(self, limit):
        return self.some([r.Audited(to_iso(NOW), "mcp", DEFAULT, "DistilledNote:a1", "3 alive")])

    def links(self):
        ends = [(node[0], node[2], node[3]) for node in NODES]
        return self.some([r.Connection(0.81, *ends[0], *ends[1]), r.Connection(0.66, *ends[1], *ends[2])])
