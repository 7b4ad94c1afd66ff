"""Remake the screenshots from the demo.

python -m screenshots.make

The demo's links need the local embedding model, so run `tesserae embeddings setup` once first.
"""

import asyncio
import re
import sys
from pathlib import Path

from tesserae_core.api.demo import Demo, opened_demo
from tesserae_core.api.memory import Memory
from tesserae_core.engine.schedule import Options
from tesserae_core.instants import from_iso
from tests.app.driving import Person, using

FOLDER = Path(__file__).parent
WIDE, NARROW = (132, 36), (80, 24)
NOW = from_iso("2026-03-13T15:20:00")
FONTS = '"Fira Code", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace'


def save(person: Person, name: str) -> None:
    """With the reader's own fonts, so that viewing it fetches nothing."""
    svg = person.app.export_screenshot(title="tesserae")
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = re.sub(r"<!--.*?-->", "", svg)
    svg = svg.replace(
        "font-family: Fira Code, monospace;", f"font-family: {FONTS}; font-variant-ligatures: none;"
    )
    (FOLDER / f"{name}.svg").write_text(re.sub(r"terminal-\d+", name, svg), encoding="utf-8")
    print(f"{FOLDER.name}/{name}.svg")


async def shoot(demo: Demo) -> None:
    seconds = 0.0
    options = Options(pressure=0)
    async with using(
        Memory(demo.project), WIDE, options=options, clock=lambda: seconds, now=lambda: NOW
    ) as person:
        live = person.space.live

        async def arrives(number: int) -> None:
            revision = live.state.revision
            demo.arrive(number)
            await person.until(lambda: live.state.revision > revision and not live.state.step)

        await arrives(0)
        seconds += 330
        await person.until(lambda: live.state.cycles)
        await arrives(1)
        seconds += 188
        await person.sees("1:52")
        await person.choose("default")
        save(person, "overview")
        await person.press("enter", "enter")
        save(person, "evidence")
        await person.press("enter")
        save(person, "transcript")
        await person.press("escape", "escape", "escape", "j", "p")
        save(person, "set-parent")
        await person.press("escape", "g", "w", "j")
        save(person, "what-changed")
        await person.press("escape", "T")
        await person.type("/migration hangs")
        save(person, "search-light")
        await person.press("escape", "T")
        await person.pilot.resize_terminal(*NARROW)
        await person.press("1")
        save(person, "overview-80x24")
        await person.press("4")
        save(person, "connections-80x24")


def main() -> None:
    with opened_demo() as demo:
        if not Memory(demo.project).read.links():
            sys.exit(
                "The demo has no links without the embedding model. First run: tesserae embeddings setup"
            )
        asyncio.run(shoot(demo))


if __name__ == "__main__":
    main()
