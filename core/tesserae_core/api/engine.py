"""The engine and its sleep cycle, for one project or for the fleet."""

from tesserae_core.api.section import Section
from tesserae_core.compile.opening import open_index
from tesserae_core.engine.connections import Connection, connections


class Engine(Section):
    def connections(self, agent: str | None = None, text: str = "") -> list[Connection]:
        """The overlay's links, closest first: those with an end at `agent` that hold each word of `text`."""
        if agent is not None:
            with open_index(self.store) as index:
                agent = index.chart(self.store).resolve(agent)
        return connections(self.store, agent, text)

    # Landing next, with the types of engine/schedule.py and engine/state.py:
    #   start(options: Options = Options(), also_cwd: Sequence[str] = (), clock=time.monotonic) -> Runner
    #       Runs the engine, or follows the one that owns the project and takes over when it ends.
    #       Its first job is the import, so the app needs no refresh of its own. No Runner method blocks,
    #       but for stop (under 2 s), and none raises:
    #         tick() -> list[Event]   call it from a timer, 4 to 10 times a second; the log since the last
    #         state() -> State        countdowns as of now; reload the panes when `revision` changes
    #         refresh_now()   consolidate_now()   cancel()   stop()
    #   status() -> State               what a running engine has published, else mode "stopped"
    #   associate(report) -> Association(added, edges)
    # And in api/demo.py:
    #   Demo(folder): .project, .environment (the whole environment to run under), .options (a short cycle),
    #       .build(report) (about 2 s), .arrive(n) -> bool (write later session n; False past the last),
    #       .play() / .stop() (a thread that lets the later sessions arrive, turn by turn, on a timetable)
    #   with opened_demo(report) as demo: a built Demo in a temporary folder, with os.environ swapped
    #       meanwhile. Embeddings set up inside it are kept for the user's real use.
