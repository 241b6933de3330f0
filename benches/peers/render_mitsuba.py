"""Mitsuba 3 behind alhazen's command line. MITSUBA_VARIANT overrides the choice of back end."""

from __future__ import annotations

import argparse
import math
import os
from pathlib import Path

import cli  # first, so that starting Mitsuba counts as loading

import drjit as dr
import mitsuba as mi
import numpy as np

from gltf import Document, Json
from mitsuba_materials import rgb
from mitsuba_scene import Converter, container

MAX_JIT_INSTANCES = 1000  # the JIT traces every instance, and takes minutes over 10,000


def environment(env: Path | cli.Vec3, intensity: float) -> Json:
    if isinstance(env, Path):
        to_world = mi.ScalarTransform4f().rotate([0, 1, 0], 90)
        return {"type": "envmap", "filename": str(env), "scale": intensity, "to_world": to_world}
    return {"type": "constant", "radiance": rgb(np.array(env) * intensity)}


def sensor(args: argparse.Namespace, camera: cli.Camera) -> Json:
    width, height = args.size
    fills_grid = args.spp % math.isqrt(args.spp) == 0  # multijitter rounds other counts up
    return {
        "type": "perspective",
        "to_world": mi.ScalarTransform4f(camera.to_world @ np.diag([-1, 1, -1, 1])),
        "fov": math.degrees(camera.yfov),
        "fov_axis": "y",
        "near_clip": 1e-4,
        "far_clip": 1e6,
        "film": {
            "type": "hdrfilm",
            "width": width,
            "height": height,
            "component_format": "float32",
            "rfilter": {"type": "box"},
        },
        "sampler": {
            "type": "multijitter" if fills_grid else "independent",
            "sample_count": args.spp,
        },
    }


def choose_variant(document: Document) -> None:
    instances = sum("mesh" in node for node, _ in document.nodes())
    if name := os.environ.get("MITSUBA_VARIANT"):
        mi.set_variant(name)
    elif instances > MAX_JIT_INSTANCES:
        mi.set_variant("scalar_rgb")
    else:
        mi.set_variant("cuda_ad_rgb", "llvm_ad_rgb")


def weight_by_power(scene: mi.Scene) -> None:
    """Picks lamps in proportion to their power, keeping the share of sun and environment."""
    powers = {}
    for emitter in scene.emitters():
        parameters = mi.traverse(emitter)
        if "radiance.value" in parameters and (shape := emitter.get_shape()):
            powers[emitter] = np.mean(parameters["radiance.value"]) * np.mean(shape.surface_area())
        elif "intensity.value" in parameters:
            powers[emitter] = 4 * np.mean(parameters["intensity.value"])
    powers = {emitter: power for emitter, power in powers.items() if power > 0}
    for emitter, power in powers.items():
        parameters = mi.traverse(emitter)
        parameters["sampling_weight"] = float(power * len(powers) / sum(powers.values()))
        parameters.update()
    scene.parameters_changed()


def sample(scene: mi.Scene, seed: int) -> tuple[cli.Clock, cli.Clock]:
    dr.sync_thread()
    began = cli.Clock.now()
    scene.integrator().render(scene, 0, seed=seed, develop=False, evaluate=False)
    if mi.variant() != "scalar_rgb":  # so far the kernel has only been traced
        dr.eval()  # compiles and launches it, without waiting
        began = cli.Clock.now()
        dr.sync_thread()
    return began, cli.Clock.now() - began


def render(
    args: argparse.Namespace, document: Document, camera: cli.Camera
) -> tuple[cli.Clock, cli.Clock]:
    if math.prod(args.size) * args.spp >= 2**32:
        raise ValueError("2^32 paths or more take several kernels, which cannot be timed here")
    choose_variant(document)
    converter = Converter(document)
    objects = [*converter.objects(), sensor(args, camera)]
    if args.env is not None:
        objects.append(environment(args.env, args.env_intensity))
    # Only volpath lets shadow rays through cut-outs and does not count them as bounces.
    method = "volpath" if converter.materials.has_alpha else "path"
    objects.append({"type": method, "max_depth": args.max_bounces + 1})
    scene = mi.load_dict(container("scene", objects))
    weight_by_power(scene)
    timing = sample(scene, args.seed % 2**32)
    scene.sensors()[0].film().bitmap().write(str(args.output))
    return timing


if __name__ == "__main__":
    cli.main("mitsuba", render)
