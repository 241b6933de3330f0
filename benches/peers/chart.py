"""Draws the JSON of `race --json` as an SVG, on standard output. It needs only Python."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import cycle
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FORMAT = 1
PEER_COLOURS = {"cycles": "#8b949e", "mitsuba": "#c4cad1"}
OWN_COLOURS = ("#0b6bcb", "#6cb2f5", "#d9730d")
MARGIN, NAME_WIDTH, PANEL_WIDTH, FIGURE_WIDTH = 20, 100, 330, 70
TOP, BAR, GAP, LINE = 80, 14, 14, 16


@dataclass(frozen=True)
class Panel:
    title: str
    field: str


PANELS = (
    Panel("Sampling to equal noise", "seconds_to_target"),
    Panel("A thumbnail, the whole process", "thumbnail_seconds"),
)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.1f}" height="{height:g}" fill="{colour}"/>'


def bars(case: Json, panel: Panel, colours: dict[str, str], x: float, y: float) -> Iterator[str]:
    """One case in one panel. Its slowest renderer fills the width."""
    results = {name: it for name, it in case["renderers"].items() if name not in case["failed"]}
    longest = max((result[panel.field] for result in results.values()), default=0)
    for row, (name, colour) in enumerate(colours.items()):
        top = y + row * BAR
        if name not in results:
            why = "failed" if name in case["failed"] else "cannot render it"
            yield text(x, top + BAR - 4, f"{name} {why}", 'fill="#6e7781" font-size="11"')
            continue
        seconds = results[name][panel.field]
        width = (PANEL_WIDTH - FIGURE_WIDTH) * seconds / longest
        mark = "~" if panel is PANELS[0] and results[name]["extrapolated"] else ""
        yield rectangle(x, top, width, BAR - 2, colour)
        yield text(x + width + 5, top + BAR - 4, f"{mark}{seconds:.2f} s", 'font-size="11"')


def legend(colours: dict[str, str]) -> Iterator[str]:
    x = MARGIN + NAME_WIDTH
    for name, colour in colours.items():
        yield rectangle(x, MARGIN, 12, 12, colour)
        yield text(x + 17, MARGIN + 11, name)
        x += 40 + 7 * len(name)


def notes(race: Json) -> Iterator[str]:
    yield "Shorter is better. Each case has its own scale; ~ is extended beyond the measured times."
    for name, mean in race["summary"].items():
        if name not in PEER_COLOURS:
            results = (case["renderers"].get(name) for case in race["cases"].values())
            device = next(result["device"] for result in results if result)
            cases = f"{mean['cases']} of {len(race['cases'])} cases"
            yield f"{name}: {mean['time_ratio']:.2f} of the better peer's time, over {cases}. {device}"


def chart(race: Json) -> str:
    cases: Json = race["cases"]
    names = [name for case in cases.values() for name in case["renderers"] | case["failed"]]
    own = [name for name in dict.fromkeys(names) if name not in PEER_COLOURS]
    colours = dict(zip(own, cycle(OWN_COLOURS))) | PEER_COLOURS
    panels = PANELS[:1] if race["quick"] else PANELS
    pitch = BAR * len(colours) + GAP

    shapes = list(legend(colours))
    for row, name in enumerate(cases):
        shapes.append(text(MARGIN, TOP + row * pitch + (pitch - GAP) / 2 + 3, name))
    for column, panel in enumerate(panels):
        x = MARGIN + NAME_WIDTH + column * PANEL_WIDTH
        clock = " (CPU time)" if panel is PANELS[0] and race["clock"] == "cpu" else ""
        shapes.append(text(x, TOP - 12, panel.title + clock, 'font-weight="bold"'))
        for row, case in enumerate(cases.values()):
            shapes += bars(case, panel, colours, x, TOP + row * pitch)
    y = TOP + len(cases) * pitch
    for note in notes(race):
        y += LINE
        shapes.append(text(MARGIN, y, note, 'fill="#57606a" font-size="11"'))

    width, height = 2 * MARGIN + NAME_WIDTH + len(PANELS) * PANEL_WIDTH, y + MARGIN
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="13" fill="#1f2328">'
    )
    return "\n".join([head, rectangle(0, 0, width, height, "white"), *shapes, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, metavar="RACE.json")
    file = parser.parse_args().results
    try:
        race = json.loads(file.read_text())
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {file}: {error}")
    if not isinstance(race, dict) or race.get("format") != FORMAT or "cases" not in race:
        parser.error(f"{file} is not the JSON of `race --json`, format {FORMAT}")
    print(chart(race))


if __name__ == "__main__":
    main()
