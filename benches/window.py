#!/usr/bin/env python3
"""Measures how quickly the window answers, from outside: xdotool's input against Xvfb's pixels.

    benches/window.py target/release/alhazen PATH/TO/Sponza.gltf

Each latency includes the start of an xdotool process, and the X server shares the cores.
"""

import argparse
import json
import mmap
import os
import random
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

REPEATS = 7
ORBIT_SECONDS = 6
PATIENCE_SECONDS = 30

# Places in the window.
MENU_BAR = (500, 8)
FLY_BUTTON = (1162, 8)
PICTURE = (605, 360)
FLOOR = (605, 640)
SELECTION_TAB = (1060, 64)
BLEND = (1110, 330)

SCENE = """
[camera]
look_from = [-9, 1.8, 0]
look_at = [-4, 2.2, 0]
fov = 60

[render]
exposure = 3

[[model]]
file = {model}
"""

SHADED = """
[[material]]
match = "*"
shader = "paint.glsl"
"""

PAINT = """param float blend = 0.0; // [0, 1] From one paint to the other
void surface(State s, inout Surface m) {{ m.base_color = mix(color({0}), color({1}), blend); }}
"""


class Desktop:
    """An X server whose screen can be read."""

    def __init__(self, folder: Path, display: str) -> None:
        self.folder = folder
        self.environment = {**os.environ, "DISPLAY": display, "WINIT_X11_SCALE_FACTOR": "1"}
        self.environment.pop("WAYLAND_DISPLAY", None)
        with open(folder / "Xvfb_screen0", "rb") as file:
            self.screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        header = struct.unpack(">20I", self.screen[:80])
        self.start: int = header[0] + 12 * header[19]
        self.stride: int = header[12]

    def pixels(self, place: tuple[int, int], count: int = 1) -> bytes:
        """A run of pixels as blue, green, red and padding."""
        at = self.start + place[1] * self.stride + 4 * place[0]
        return self.screen[at : at + 4 * count]

    def picture_row(self) -> bytes:
        return self.pixels((PICTURE[0] - 300, PICTURE[1]), 600)

    def is_reddish(self) -> bool:
        row = self.pixels((FLOOR[0] - 100, FLOOR[1]), 200)
        return sum(row[2::4]) > sum(row[0::4])

    def xdotool(self, line: str) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(["xdotool", *line.split()], env=self.environment)

    def seconds_until_change(self, line: str, observe: Callable[[], object]) -> float:
        before, start = observe(), time.monotonic()
        with self.xdotool(line):
            return seconds_until(lambda: observe() != before, start)

    def input_latency(self) -> float:
        return self.seconds_until_change("key --delay 0 shift+f", lambda: self.pixels(FLY_BUTTON))

    @contextmanager
    def window(self, alhazen: Path, scene: str) -> Iterator[float]:
        """Yields the seconds in which it has appeared."""
        seconds_until(lambda: self.pixels(MENU_BAR)[0] == 0)
        with open(self.folder / "log", "w", encoding="utf-8") as log:
            start = time.monotonic()
            command = [str(alhazen), "view", scene]
            with subprocess.Popen(command, cwd=self.folder, env=self.environment, stderr=log) as app:
                try:
                    yield seconds_until(lambda: self.pixels(MENU_BAR)[0] != 0, start)
                finally:
                    app.kill()

    def await_picture(self) -> None:
        seconds_until(lambda: "Opened" in (self.folder / "log").read_text(encoding="utf-8"))
        self.xdotool("search --onlyvisible --name alhazen windowfocus --sync").wait()
        time.sleep(5)


def seconds_until(is_met: Callable[[], bool], start: float | None = None) -> float:
    start = time.monotonic() if start is None else start
    while not is_met():
        if time.monotonic() - start > PATIENCE_SECONDS:
            raise TimeoutError("the window did not answer")
        time.sleep(0.002)
    return time.monotonic() - start


def report(what: str, seconds: list[float]) -> None:
    median, worst = 1e3 * statistics.median(seconds), 1e3 * max(seconds)
    print(f"{what}: median {median:.0f} ms, worst {worst:.0f} ms of {len(seconds)}", flush=True)


def orbit(desktop: Desktop) -> None:
    """Swings to and fro with sixty moves a second, and counts the pictures after the first second."""
    moves = (f"mousemove_relative -- {1 if step // 40 % 2 else -1} 0 sleep 0.016"
             for step in range(20, 20 + 60 * ORBIT_SECONDS))
    start = f"mousemove {PICTURE[0]} {PICTURE[1]} mousedown 1 sleep 0.1 mousemove_relative 8 0"
    with desktop.xdotool(f"{start} {' '.join(moves)} mouseup 1") as drag:
        time.sleep(1)
        changes: list[float] = []
        last = desktop.picture_row()
        while drag.poll() is None:
            time.sleep(0.004)
            # A row that is being written would count twice.
            if (row := desktop.picture_row()) != last and row == desktop.picture_row():
                changes.append(time.monotonic())
                last = row
    print(f"Orbiting: {(len(changes) - 1) / (changes[-1] - changes[0]):.1f} frames a second", flush=True)


def write_paint(desktop: Desktop, is_red: bool) -> None:
    """The green differs each time, so that no cache knows the shader."""
    red, blue = (f"{r}, {random.uniform(0.2, 0.3):.6f}, {b}" for r, b in [(0.9, 0.02), (0.02, 0.9)])
    text = PAINT.format(red, blue) if is_red else PAINT.format(blue, red)
    (desktop.folder / "paint.glsl").write_text(text, encoding="utf-8")


def spaced(measure: Callable[[], float], pause: float) -> list[float]:
    """Each comes at another moment of sampling and denoising."""
    seconds = []
    for repeat in range(REPEATS):
        time.sleep(pause + 0.37 * repeat)
        seconds.append(measure())
    return seconds


def measure_plain(desktop: Desktop, alhazen: Path) -> None:
    appearing = []
    for _ in range(REPEATS):
        with desktop.window(alhazen, "plain.toml") as seconds:
            appearing.append(seconds)
    report("The window appears", appearing)
    with desktop.window(alhazen, "plain.toml"):
        desktop.await_picture()
        orbit(desktop)
        report("Input while sampling", spaced(desktop.input_latency, 0.2))


def measure_shaded(desktop: Desktop, alhazen: Path) -> None:
    def toggle_parameter() -> float:
        keys = "ctrl+shift+z" if desktop.is_reddish() else "ctrl+z"
        return desktop.seconds_until_change(f"key --delay 0 {keys}", desktop.is_reddish)

    def edit_shader() -> float:
        was_red, start = desktop.is_reddish(), time.monotonic()
        write_paint(desktop, not was_red)
        time.sleep(0.2)
        while_compiling.append(desktop.input_latency())
        return seconds_until(lambda: desktop.is_reddish() != was_red, start)

    while_compiling: list[float] = []
    write_paint(desktop, True)
    with desktop.window(alhazen, "shaded.toml"):
        desktop.await_picture()
        report("An edited shader shows", spaced(edit_shader, 1.5))
        report("Input while compiling", while_compiling)
        write_paint(desktop, True)
        seconds_until(desktop.is_reddish)
        click = f"mousemove {FLOOR[0]} {FLOOR[1]} click 1"
        desktop.seconds_until_change(click, lambda: desktop.pixels(SELECTION_TAB))
        # The tab changes before the inspector has its controls.
        time.sleep(2)
        drag = f"mousemove {BLEND[0]} {BLEND[1]} sleep 0.3 mousedown 1 sleep 0.3"
        desktop.xdotool(drag + " mousemove_relative 30 0 sleep 0.2" * 6 + " mouseup 1").wait()
        seconds_until(lambda: not desktop.is_reddish())
        report("A parameter shows", spaced(toggle_parameter, 1.5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("alhazen", type=Path, help="a release build")
    parser.add_argument("sponza", type=Path, help="Khronos' sample model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scene = SCENE.format(model=json.dumps(str(arguments.sponza.resolve())))
        (folder / "plain.toml").write_text(scene, encoding="utf-8")
        (folder / "shaded.toml").write_text(scene + SHADED, encoding="utf-8")
        flags = "-displayfd 1 -screen 0 1280x720x24 -nocursor -noreset -nolisten tcp -fbdir"
        command = ["Xvfb", *flags.split(), name]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                desktop = Desktop(folder, f":{server.stdout.readline().strip()}")
                measure_plain(desktop, arguments.alhazen.resolve())
                measure_shaded(desktop, arguments.alhazen.resolve())
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
