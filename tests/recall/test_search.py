import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.api.reading import View
from tesserae_core.errors import InputError
from tesserae_core.instants import from_iso
from tesserae_core.limits import HIT_CHARS, QUERY_CHARS
from tesserae_core.recall.dates import Period, periods
from tesserae_core.recall.excerpts import best_lines
from tesserae_core.recall.gathering import pieces

TEXTS = [
    "The loader reads src/shop/cart_totals.py first.",
    "Totals of the cart are in another shop file.",
    "We call parseInvoiceLine for each row.",
    "데이터베이스 마이그레이션이 락을 기다립니다.",
    "The café menu is cached.",
    "Pass --dry-run to items[0] AND NOT the rest.",
    "Red fish swim past blue boats.",
    "Blue fish swim past red boats.",
    "Uploads crash on empty folders.",
]


@pytest.fixture
def texts(said):
    for text in TEXTS:
        said(text)


def found(memory, text, **view):
    return [hit.text for hit in memory.read.query(text, View(**view)).hits]


def test_odd_queries_find_what_a_user_expects(texts, memory):
    expected = {
        "src/shop/cart_totals.py": 0,
        "cart_totals": 0,
        "cartTotals": 0,
        "parseInvoiceLine": 2,
        "parse_invoice_line": 2,
        "invoice": 2,
        "invo": 2,
        "마이그레이션": 3,
        "락": 3,
        "cafe": 4,
        "CAFÉ": 4,
        "items[0] AND NOT (": 5,
        '--dry-run* "': 5,
        '"blue fish"': 7,
        '"red fish"': 6,
        "directory panic": 8,
    }
    assert {text: TEXTS.index(found(memory, text)[0]) for text in expected} == expected


def test_a_query_with_no_known_word_finds_nothing(texts, memory):
    for text in ("", "  ", "the", '"', "*", "\x00", "\ud83d", "NEAR(", "xylophone"):
        assert found(memory, text) == []


def test_any_text_is_a_query(texts, memory):
    @given(
        st.text() | st.lists(st.sampled_from(['"', "fish", "OR", "-", "^", ":", "May", "31"])).map(" ".join)
    )
    def check(text):
        assert set(found(memory, text)) <= set(TEXTS)

    check()


def test_limits_are_refused_by_name(texts, memory):
    assert found(memory, "fish " * (QUERY_CHARS // 5))
    with pytest.raises(InputError, match="20,000 characters"):
        memory.read.query("x" * (QUERY_CHARS + 1))
    with pytest.raises(InputError, match="limit"):
        memory.read.query("fish", limit=0)


def test_a_hit_shows_the_part_of_a_long_turn_that_matched(said, memory):
    filler = [f"Paragraph {number} says little of note at some length." for number in range(200)]
    turn = "\n\n".join([*filler[:120], "The zeppelin docks at noon.", *filler[120:]])
    said("Go on.", turn)
    hit = memory.read.query("zeppelin").hits[0]
    assert "The zeppelin docks at noon." in hit.text
    assert hit.text in turn
    assert HIT_CHARS - 200 < len(hit.text) <= HIT_CHARS
    assert (hit.session, hit.timestamp) == ("t0", "2026-03-02T09:02:00+00:00")


def test_repeats_are_one_hit_and_crowd_nothing_out(said, memory):
    said(*["The ferry leaves the harbour."] * 400, "A ferry timetable hangs by the door.")
    assert len(found(memory, "ferry harbour")) == 2


def test_matches_from_one_reply_are_one_hit_that_names_their_sources(said, memory):
    transcript = said("Go on.", cause := "The root cause is that the zeppelin docks at the north `mast`.")
    transcript.bash("./moor zeppelin --mast north")
    transcript.user("And the zeppelin at the north mast tomorrow?")
    memory.refresh()
    hits = {hit.text.split()[0]: hit for hit in memory.read.query("zeppelin docks north mast").hits}
    own, gathered = pieces(hits["The"].text)
    speaker, id_, text = gathered.split(" ", 2)
    assert (own, speaker) == (cause, "command")
    assert text == memory.read.drill(id_.rstrip("]")).node.text == "./moor zeppelin --mast north"
    assert "And" in hits
    assert "./moor" not in hits

    memory.edits.hide(id_.rstrip("]"))
    assert "./moor" not in str(found(memory, "zeppelin docks north mast"))


def test_a_passage_and_a_contexts_section_are_each_part_of_one_turn(said, memory):
    said("Go on.", "The zeppelin docks at the north mast.").bash("./moor zeppelin --mast north")
    memory.refresh()
    hits = memory.read.query("zeppelin docks north mast").hits
    assert {hit.text for hit in hits} >= {
        "The zeppelin docks at the north mast.",
        "./moor zeppelin --mast north",
    }
    assert "… [" not in memory.read.context("zeppelin docks north mast").text


def test_far_apart_matches_in_a_turn_share_a_hit_within_its_limit(said, memory):
    filler = "It is of little note. " * 31
    said("Go on.", "\n\n".join(["The ferry is red. " * 12, *[filler] * 5, "The ferry is slow. " * 12]))
    hits = memory.read.query("ferry").hits
    assert ("red" in hits[0].text, "slow" in hits[0].text) == (True, True)
    assert max(len(hit.text) for hit in hits) <= HIT_CHARS


def test_a_finding_and_its_passage_are_one_hit(said, memory):
    said("Always run the linter before you push.")
    assert [hit.type for hit in memory.read.query("linter").hits] == ["SessionRule"]


def test_an_answer_is_found_by_the_question_before_it(said, memory):
    said("Which port does the gateway use?", "8443, since last week.")
    said("Unrelated talk.", "More of it.")
    assert found(memory, "gateway port") == ["Which port does the gateway use?", "8443, since last week."]


def test_the_date_and_speaker_in_a_question_count(said, memory):
    said("The deploy broke on staging.", day=0)
    said("The deploy broke in production.", day=60)
    said("Ana: tea suits Bo", "Bo: tea suits Ana", day=120)
    assert "staging" in found(memory, "what broke the deploy in March 2026")[0]
    assert "production" in found(memory, "deploy broke 2026-05-01")[0]
    assert found(memory, "Does Bo drink tea?")[0].startswith("Bo:")
    assert found(memory, "Does Ana drink tea?")[0].startswith("Ana:")


def test_dates_are_told_from_other_words():
    assert periods(["on", "3rd", "of", "May", "2026"]) == [Period(2026, 5, 3)]
    assert periods(["it", "may", "use", "port", "2024"]) == []
    assert Period(0, 2, 31).nearness(from_iso("2026-12-01")) == 0


def test_a_replaced_rule_is_found_only_on_request(said, memory):
    said("Always start function names with 'fn_'.")
    memory.notes.distill()
    said("From now on, always start function names with 'do_'.")
    for agent in (None, "default"):
        assert not any("fn_" in text for text in found(memory, "function names", agent=agent))
    assert "fn_" not in memory.read.context("function names", View("default")).text
    new, old = memory.read.query("function names", View(include_superseded=True)).hits
    assert ("do_" in new.text, "fn_" in old.text, old.labels) == (True, True, ["superseded"])


def test_what_is_hidden_is_never_returned(said, memory):
    said("Never deploy the zeppelin on a Friday.", "The hangar is noted.")
    memory.notes.distill()
    rule = memory.read.query("zeppelin").hits[0].id
    memory.edits.hide(rule)
    for agent in (None, "default", "org"):
        assert "zeppelin" not in str(found(memory, "zeppelin", agent=agent, include_superseded=True))
    with pytest.raises(InputError):
        memory.read.drill(rule)
    assert "zeppelin" not in str(memory.read.turns(memory.read.query("hangar").hits[0].id))


def test_a_hit_does_not_run_on_into_hidden_text(said, memory):
    parts = [
        f"The {name} is over here. " + "It is of little note. " * 18 for name in ("ferry", "zeppelin", "tram")
    ]
    said("Go on.", "\n\n".join(parts))
    assert "zeppelin" in memory.read.query("ferry").hits[0].text
    memory.edits.hide(memory.read.query("zeppelin").hits[0].id)
    hits = memory.read.query("ferry tram").hits
    assert len(hits) == 2
    assert "zeppelin" not in str([hits, memory.read.drill(hits[0].id)])


@given(st.text("ab \n.", max_size=400), st.integers(1, 120))
def test_an_excerpt_keeps_to_its_limit(text, limit):
    assert len(best_lines(text, {"ab": 1.0}, limit)) <= limit
