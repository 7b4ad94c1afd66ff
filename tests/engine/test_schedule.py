import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.engine.schedule import Countdown, Moments, Options, countdown, due
from tesserae_core.errors import InputError


@pytest.mark.parametrize(
    ("options", "activity", "last_run", "now", "fires"),
    [
        ({}, 0, None, 299, None),
        ({}, 0, None, 300, "idle"),
        ({}, 200, None, 499, None),
        ({}, 200, None, 500, "idle"),
        ({}, 0, 300, 599, None),
        ({}, 0, 300, 600, "idle"),
        ({}, 21_598, None, 21_599, None),
        ({}, 21_599, None, 21_600, "ceiling"),
        ({}, 21_999, 400, 22_000, "ceiling"),
        ({}, 21_998, 400, 21_999, None),
        ({"every": 0}, 10**9 - 1, None, 10**9, None),
        ({"every": 0}, 0, None, 300, "idle"),
        ({"every": 60}, 0, 60, 120, "ceiling"),
        ({"consolidate": False}, 0, None, 10**9, None),
    ],
)
def test_idle_floor_and_ceiling(options, activity, last_run, now, fires):
    assert due(Options(**options), Moments(0, activity, 0, last_run), now) == fires


def test_the_countdown_says_what_is_left_and_which_comes_first():
    assert countdown(Options(), Moments(0, 100, 90), 110) == Countdown(290, 21_490, 10, "idle")
    assert countdown(Options(every=200), Moments(0, 100, 90), 110) == Countdown(290, 90, 10, "ceiling")
    assert countdown(Options(every=0), Moments(0, 0, 0), 999) == Countdown(0, None, 0, "idle")


@given(*[st.integers(0, 30_000)] * 4)
def test_a_published_countdown_ages_like_the_real_one_whatever_the_clocks_origin(
    activity, wait, later, origin
):
    published = countdown(Options(), Moments(0, activity, 0), activity + wait)
    real = countdown(Options(), Moments(origin, origin + activity, origin), origin + activity + wait + later)
    assert published.after(later) == real


@pytest.mark.parametrize(
    "wrong", [{"idle": -1}, {"every": float("nan")}, {"check": 0}, {"idle": float("inf")}]
)
def test_impossible_times_are_refused(wrong):
    with pytest.raises(InputError, match=f"--consolidate-{next(iter(wrong))}"):
        Options(**wrong)
