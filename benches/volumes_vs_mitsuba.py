"""Races alhazen against Mitsuba's volumetric path tracers to equal noise on one density.

Needs mitsuba and numpy. Times are CPU seconds without loading and compiling, so both renderers
must run on the CPU: alhazen on lavapipe.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import drjit as dr
import mitsuba as mi
import numpy as np

GRID_SIDE = 192
OCTAVES = 4
EYE, FOV = [1.2, 0.8, 3.4], 32
SUNWARD, SUN, SKY = [0.7, 0.6, -0.3], 4.0, 0.3
MAX_BOUNCES = 32

SHADER = f"""
param color density = color(1.0);
param color albedo = color(1.0);
param float anisotropy = 0.0;

void volume(VolumeState s, inout Medium m) {{
    float shape = 0.75 - length(s.position), weight = 0.2;
    vec3 p = 4.0 * s.position;
    for (int octave = 0; octave < {OCTAVES}; octave++) {{
        shape += weight * sin(p.x + sin(p.y)) * sin(p.y + sin(p.z)) * sin(p.z + sin(p.x));
        p = 2.0 * p.yzx + 1.0;
        weight *= 0.6;
    }}
    m = Medium(density * clamp(6.0 * shape, 0.0, 1.0), albedo, color(0.0), anisotropy);
}}
"""


@dataclass(frozen=True)
class Case:
    name: str
    density: list[float]
    albedo: list[float]
    anisotropy: float
    integrator: str  # Mitsuba's; volpathmis is meant for coloured extinction


CASES = [
    Case("cloud", [20, 20, 20], [0.98, 0.98, 0.98], 0.5, "volpath"),
    Case("grey smoke", [4, 4, 4], [0.6, 0.6, 0.6], 0.0, "volpath"),
    Case("coloured smoke", [2, 4, 8], [0.8, 0.6, 0.4], 0.0, "volpathmis"),
]

Render = Callable[[int], tuple[np.ndarray, float]]  # a seed gives an image and CPU seconds


def sampled_shape() -> np.ndarray:
    """The shader's formula at the centres of the voxels, indexed by z, y and x."""
    axis = ((np.arange(GRID_SIDE) + 0.5) * 2 / GRID_SIDE - 1).astype(np.float32)
    z, y, x = np.meshgrid(axis, axis, axis, indexing="ij", sparse=True)
    shape, weight = 0.75 - np.sqrt(x * x + y * y + z * z), 0.2
    x, y, z = 4 * x, 4 * y, 4 * z
    for _ in range(OCTAVES):
        shape += weight * np.sin(x + np.sin(y)) * np.sin(y + np.sin(z)) * np.sin(z + np.sin(x))
        x, y, z, weight = 2 * y + 1, 2 * z + 1, 2 * x + 1, 0.6 * weight
    return np.clip(6 * shape, 0, 1)


def mitsuba_scene(case: Case, size: int, spp: int) -> mi.Scene:
    channels = case.density[:1] if len(set(case.density)) == 1 else case.density
    voxels = sampled_shape()[..., None] * np.float32(channels)
    medium = {
        "type": "heterogeneous",
        "sigma_t": {
            "type": "gridvolume",
            "grid": mi.VolumeGrid(voxels),
            "raw": True,
            "to_world": mi.ScalarTransform4f().translate(-1).scale(2),
        },
        "albedo": {"type": "rgb", "value": case.albedo},
        "has_spectral_extinction": len(channels) > 1,
        "phase": {"type": "hg", "g": case.anisotropy},
    }
    sensor = {
        "type": "perspective",
        "to_world": mi.ScalarTransform4f().look_at(EYE, [0, 0, 0], [0, 1, 0]),
        "fov": FOV,
        "film": {"type": "hdrfilm", "width": size, "height": size, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": spp},
    }
    return mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": case.integrator, "max_depth": MAX_BOUNCES + 1},
            "sensor": sensor,
            "box": {"type": "cube", "bsdf": {"type": "null"}, "interior": medium},
            "sky": {"type": "constant", "radiance": SKY},
            "sun": {"type": "directional", "direction": [-x for x in SUNWARD], "irradiance": SUN},
        }
    )


def render_mitsuba(scene: mi.Scene, seed: int) -> tuple[np.ndarray, float]:
    scene.integrator().render(scene, 0, seed=seed, develop=False, evaluate=False)
    dr.eval()  # compiles and launches the kernel, without waiting
    began = time.process_time()
    dr.sync_thread()
    seconds = time.process_time() - began
    return np.array(scene.sensors()[0].film().develop()), seconds


def alhazen_scene(case: Case, size: int, folder: Path) -> Path:
    (folder / "lumps.glsl").write_text(SHADER)
    scene = folder / "scene.toml"
    scene.write_text(f"""
        camera = {{ look_from = {EYE}, look_at = [0, 0, 0], fov = {FOV} }}
        environment = {{ source = "{SKY},{SKY},{SKY}" }}
        render = {{ size = "{size}x{size}", filter = "box", max_bounces = {MAX_BOUNCES} }}
        light = [{{ type = "directional", position = {SUNWARD}, intensity = {SUN} }}]
        [[volume]]
        min = [-1, -1, -1]
        max = [1, 1, 1]
        shader = "lumps.glsl"
        params.density = {case.density}
        params.albedo = {case.albedo}
        params.anisotropy = {case.anisotropy}
    """)
    return scene


def render_alhazen(renderer: Path, scene: Path, spp: int, seed: int) -> tuple[np.ndarray, float]:
    image, report = scene.with_suffix(".exr"), scene.with_suffix(".json")
    flags = [f"--spp={spp}", f"--seed={seed}", f"--report={report}"]
    subprocess.run([renderer, "render", scene, "-o", image, *flags], check=True, capture_output=True)
    seconds = json.loads(report.read_text())["cpu_seconds"]["render"]
    return np.array(mi.Bitmap(str(image)))[..., :3], seconds


def measure(render: Render) -> tuple[np.ndarray, float, float]:
    """The mean colour, the relative variance of a pixel, and the seconds of one render."""
    (a, a_seconds), (b, b_seconds) = render(1), render(2)
    finite = np.isfinite(a + b).all(-1)  # Mitsuba returns NaN in a rare pixel
    a, b = a[finite], b[finite]
    mean = (a + b).mean(0, dtype=float) / 2
    return mean, float(((a - b) ** 2 / 2 / mean**2).mean()), (a_seconds + b_seconds) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("renderer", type=Path, help="the alhazen executable")
    parser.add_argument("--size", type=int, default=128, help="pixels along each side")
    parser.add_argument("--spp", type=int, default=64, help="a square, for Mitsuba's sampler")
    args = parser.parse_args()
    mi.set_variant("llvm_ad_rgb")
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            scene = alhazen_scene(case, args.size, Path(folder))
            ours = measure(partial(render_alhazen, args.renderer, scene, args.spp))
        theirs = measure(partial(render_mitsuba, mitsuba_scene(case, args.size, args.spp)))
        for name, (mean, variance, seconds) in {"alhazen": ours, "Mitsuba": theirs}.items():
            print(f"{case.name}, {name}: mean {mean.round(4)}, noise {variance:.5f}, {seconds:.2f} s")
        speed = theirs[1] * theirs[2] / (ours[1] * ours[2])
        print(f"{case.name}: {speed:.1f} times Mitsuba's speed to equal noise", flush=True)


if __name__ == "__main__":
    main()
