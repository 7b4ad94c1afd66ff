import random

import pytest

from tests.support.kills import OPERATIONS, Trial


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_run_after_a_kill_ends_at_the_bytes_of_an_undisturbed_one(name, tmp_path, project, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trial, dice = Trial(name, tmp_path, project), random.Random(7)
    assert trial.writes > 3
    assert all(trial.kill_at_write(number) for number in dice.sample(range(1, trial.writes + 1), 4))
    trial.kill_after(dice.uniform(0, trial.seconds))
    trial.close()
