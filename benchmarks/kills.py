"""Kill every writing operation at each write, then at random moments: `python -m benchmarks.kills`."""

import argparse
import random
import sys

from benchmarks.workspace import scratch
from tests.support.kills import OPERATIONS, Trial


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=60, help="kills at random moments, for each operation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=list(OPERATIONS), action="append")
    options = parser.parse_args()
    dice, kills, faults = random.Random(options.seed), 0, 0
    print(f"{'operation':15}{'at writes':>10}{'at random':>10}{'faults':>8}")
    for name in options.only or OPERATIONS:
        with scratch() as memory:
            trial = Trial(name, memory.root.parent, memory.root)
            landed, found = {"write": 0, "random": 0}, []
            number = 0
            while number < trial.writes or landed["random"] < options.random:
                number += 1
                how = "write" if number <= trial.writes else "random"
                try:
                    landed[how] += (
                        trial.kill_at_write(number)
                        if how == "write"
                        else trial.kill_after(dice.uniform(0, trial.seconds))
                    )
                except Exception as error:
                    landed[how] += 1
                    found.append(f"  {how} {number}: {error!r}")
            trial.close()
        print(
            f"{name:15}{landed['write']:10}{landed['random']:10}{len(found):8}",
            *found[:5],
            sep="\n",
            flush=True,
        )
        kills, faults = kills + sum(landed.values()), faults + len(found)
    print(f"{kills} kills, {faults} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
