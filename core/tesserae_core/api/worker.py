"""The child that does one of the engine's jobs: `python -m tesserae_core.api.worker ROOT ORDER`."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from tesserae_core.api.section import Section
from tesserae_core.engine.jobs import Done, Order
from tesserae_core.errors import InputError, NothingToReadError, TesseraeError
from tesserae_core.events import Event
from tesserae_core.store.paths import Store
from tesserae_core.words import count


class _Worker(Section):
    def do(self, order: Order) -> Done:
        from tesserae_core.engine import refresh

        if not self.store.root.is_dir():
            raise InputError(f"{self.store.root} is gone. The engine takes it up again if it comes back.")
        if order.kind == "refresh":
            if not refresh.update(self.store, order.also_cwd, _tell):
                return Done()
            totals = refresh.totals(self.store)
            return Done(changed=f"{count(totals.sessions, 'session')}, {count(totals.findings, 'finding')}")
        if order.kind == "cycle":
            from tesserae_core.engine.cycle import run_cycle

            return Done(outcome=run_cycle(self.store, order.trigger, order.pressure, _tell))
        if os.name == "posix":
            os.nice(10)
        refresh.embed(self.store, _tell)
        return Done()


def _tell(message: Event | Done) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _main(root: str, order: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            _tell(_Worker(Store(Path(root))).do(msgspec.json.decode(order, type=Order)))
        except TesseraeError as error:
            _tell(Done(error=str(error), waiting=isinstance(error, NothingToReadError)))


if __name__ == "__main__":
    _main(*sys.argv[1:])
