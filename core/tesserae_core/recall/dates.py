"""The days, months and years that a question names."""

from datetime import date, timedelta

from msgspec import Struct

from tesserae_core.instants import DAY
from tesserae_core.recall import tuning

_NAMES = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTHS = {name[:length]: no for no, name in enumerate(_NAMES, 1) for length in (3, 4, 9)}
_BEFORE_A_DATE = ("in", "of", "during", "early", "late", "mid", "last", "since")
_EPOCH = date(1970, 1, 1)


class Period(Struct, frozen=True):
    """What is 0 was not named."""

    year: int
    month: int = 0
    day: int = 0

    def nearness(self, instant: int) -> float:
        """1 inside the period, falling to 0 over the days after it."""
        then = _EPOCH + timedelta(instant // DAY)
        year = self.year or then.year
        first = date(year, self.month or 1, 1) + timedelta(max(0, self.day - 1))
        length = 1 if self.day else 31 if self.month else 365
        since = (then - first).days
        if since < 0:
            return 0.5 if since == -1 else 0.0  # the reader's day may not be UTC's
        return max(0.0, 1 - max(0, since - length + 1) / (tuning.DATE_SLACK_DAYS + 1))


def periods(words: list[str]) -> list[Period]:
    found = []
    padded = ["", "", *map(str.lower, words), "", ""]
    for place, word in enumerate(padded[2:-2], 2):
        before, after = padded[place - 1], padded[place + 1]
        if month := _MONTHS.get(word):
            day = _day(after) or _day(padded[place - 2] if before == "of" else before)
            year = _year(padded[place + 2] if _day(after) else after)
            if day or year or before in _BEFORE_A_DATE:
                found.append(Period(year, month, day))
        elif _year(word) and before in _BEFORE_A_DATE:
            found.append(Period(_year(word)))
        elif word[4:5] == "-" and _year(word[:4]) and 0 < _day(word[5:7]) <= 12:
            found.append(Period(_year(word[:4]), _day(word[5:7]), _day(word[8:10])))
    return found[:4]


def _day(word: str) -> int:
    digits = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    return int(digits) if len(digits) <= 2 and digits.isdecimal() and int(digits) <= 31 else 0


def _year(word: str) -> int:
    return int(word) if len(word) == 4 and word.isdecimal() and 1970 <= int(word) < 2200 else 0
