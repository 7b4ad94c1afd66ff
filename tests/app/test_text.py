"""Whatever was said stays text, and fits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tesserae_tui.app import figures, lines
from tesserae_tui.app.themes import _tones
from tesserae_tui.app.widgets.reader import lay_out
from tests.app.driving import using
from tests.support.claude import Transcript

HOSTILE = "[/x] [@click=app.quit]go[/] \x1b[31mred \x1b]0;title\x07 한글 🙂"


def shown(text, width=200):
    return lay_out([text], width, _tones("dark"), True)


@pytest.mark.parametrize(
    "text",
    [
        "[/x] [@click=app.quit]go[/] [bold]",
        "[click](https://example.com/a) ![i](file:///etc/passwd) <https://example.com>",
        "<b>tag</b> List<String> <!-- remark -->",
        "&#27;[31m &#x202e; &amp;",
        r"C:\_work\*.py",
        "__init__.py and _private_",
        "[ref]: https://example.com",
    ],
)
def test_markdown_loses_no_word_and_makes_no_link(text):
    strips = shown(text)
    assert [strip.text.rstrip() for strip in strips] == [text]
    assert not any(part.style.link or part.style.meta for strip in strips for part in strip if part.style)


def test_code_is_highlighted():
    code = next(strip for strip in shown('```python\nimport os; x = "a"\n```') if "import" in strip.text)
    assert len({part.style.color for part in code}) > 2


@given(st.text(), st.integers(0, 40))
def test_a_line_is_exactly_as_wide_as_asked_and_holds_no_control(text, width):
    words = lines.words_of(lines.fit([("한", "dim"), (text, "")], width))
    assert sum(cell_len(part) for part, _ in lines.fit([("한", "dim"), (text, "")], width)) == width
    assert not any(ord(char) < 32 or 127 <= ord(char) < 160 for char in words)


@pytest.mark.parametrize(
    ("width", "name"), [(40, "toolkit:review:failure-hunter"), (20, "…:failure-hunter"), (10, "failure-h…")]
)
def test_a_long_role_keeps_its_own_name(width, name):
    assert lines.role("toolkit:review:failure-hunter", width) == name


@pytest.mark.parametrize(
    ("seconds", "text"), [(0, "0:00"), (0.2, "0:01"), (112, "1:52"), (18_760, "5:12:40")]
)
def test_countdowns(seconds, text):
    assert figures.countdown(seconds) == text


async def test_a_hostile_role_and_a_200_kb_turn_show_as_text(recorded, home, project):
    report = f"The root cause is that the parser chokes on {HOSTILE} in a cart.\n\n" + "lorem ipsum " * 17_000
    Transcript(home, project, "s3", day=2).user("Look.").subagent("[/x]한글[@click=app.quit]", report)
    recorded.refresh()
    recorded.agents.init()
    async with using(recorded) as person:
        await person.choose("[/x]한글[@click=app.quit]")
        assert "[/x]한글[@click=app.quit]" in person.screen
        await person.press("y", "p", "escape", "enter", "enter", "enter", "+")
        assert "› transcript" in person.screen
        assert "[/x] [@click=app.quit]go[/]" in person.screen
        assert "\x1b" not in person.screen
        assert {cell_len(line) for line in person.screen.split("\n")} == {120}
        assert "".join(strip.text for strip in person.space.explorer.reader.strips).count("lorem") > 1000
