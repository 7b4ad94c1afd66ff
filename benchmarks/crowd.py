"""An engine, MCP servers, polling reads and racing writers on one store: `python -m benchmarks.crowd`."""

import argparse
import gc

from benchmarks.workspace import scratch
from tests.support.crowd import crowd
from tests.support.stores import furnish


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="operations by each of the six writers")
    parser.add_argument("--servers", type=int, default=8)
    options = parser.parse_args()
    with scratch() as memory:
        chat = furnish(memory.root)
        gc.collect()  # no open database may cross a fork
        counts = crowd(memory.root, chat, options.rounds, options.servers)
    print(*(f"{name:10}{times:8}" for name, times in counts.items()), "no error and no loss", sep="\n")


if __name__ == "__main__":
    main()
