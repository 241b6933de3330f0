"""The race's generated scenes. They are seeded, so every run makes the same files."""

import numpy as np

from glb import Scene, emitter, lambertian, pbr
from shapes import box, join, quad, tetrahedron, torus_knot, unit


def cornell_box() -> Scene:
    """All Lambertian, with the lamp let into the ceiling, so every renderer must agree."""
    scene, r = Scene(), 0.15
    white = [
        quad((-1, 0, -1), (0, 0, 2), (2, 0, 0)),
        quad((-1, 0, -1), (2, 0, 0), (0, 2, 0)),
        quad((-1, 2, -1), (2, 0, 0), (0, 0, 1 - r)),
        quad((-1, 2, r), (2, 0, 0), (0, 0, 1 - r)),
        quad((-1, 2, -r), (1 - r, 0, 0), (0, 0, 2 * r)),
        quad((r, 2, -r), (1 - r, 0, 0), (0, 0, 2 * r)),
        box((-0.35, 0.6, -0.3), (0.6, 1.22, 0.6), yaw=0.3),
        box((0.35, 0.3, 0.35), (0.6, 0.62, 0.6), yaw=-0.3),
    ]
    scene.add(join(white), lambertian((0.73, 0.73, 0.73)))
    scene.add(quad((-1, 0, -1), (0, 2, 0), (0, 0, 2)), lambertian((0.63, 0.06, 0.05)))
    scene.add(quad((1, 0, -1), (0, 0, 2), (0, 2, 0)), lambertian((0.12, 0.45, 0.12)))
    scene.add(quad((-r, 2, -r), (2 * r, 0, 0), (0, 0, 2 * r)), emitter((1, 0.85, 0.6), 60))
    return scene


def many_lights() -> Scene:
    """A pillared hall lit by 1,000 emissive triangles (250 tetrahedra) and 32 point lights."""
    scene, rng = Scene(), np.random.default_rng(1)
    positions, triangles = box((0, 1.74, 0), (20, 3.52, 20))
    scene.add((positions, triangles[:, ::-1]), pbr((0.6, 0.6, 0.58), roughness=0.8))
    scene.add(quad((-10, 0, -10), (0, 0, 20), (20, 0, 0)), pbr((0.35, 0.3, 0.25), roughness=0.3))
    grid = [(x, z) for x in range(-6, 7, 4) for z in range(-6, 7, 4)]
    scene.add(
        join([box((x, 1.75, z), (0.7, 3.6, 0.7)) for x, z in grid]), pbr((0.7, 0.7, 0.7), 0.6)
    )
    crates = [box((x + 2, 0.39, z + 2), (0.8, 0.8, 0.8), rng.uniform(0, 3)) for x, z in grid]
    scene.add(join(crates), pbr((0.9, 0.7, 0.4), roughness=0.4, metallic=1))

    def place() -> np.ndarray:
        while True:
            point = rng.uniform((-9.5, 1.1, -9.5), (9.5, 3.1, 9.5))
            if np.abs(point[::2] - grid).max(1).min() > 0.7:  # clear of the pillars
                return point

    for strength in np.geomspace(15, 300, 10):
        lamps = join([tetrahedron(place(), 0.035) for _ in range(25)])
        scene.add(lamps, emitter(rng.uniform(0.15, 1, 3), strength))
    for candela in np.geomspace(0.1, 2, 32):
        light = {"type": "point", "intensity": candela, "color": rng.uniform(0.4, 1, 3).tolist()}
        scene.light(light, translation=place().tolist())
    return scene


def instance_field() -> Scene:
    """10,000 nodes that share one mesh of 3,072 triangles, under a directional light."""
    scene, rng = Scene(), np.random.default_rng(2)
    scene.add(quad((-60, 0, -60), (0, 0, 120), (120, 0, 0)), pbr((0.35, 0.4, 0.3), roughness=0.9))
    knot = scene.mesh(torus_knot(), pbr((0.75, 0.3, 0.12), roughness=0.35), smooth=True)
    for x, z in np.ndindex(100, 100):
        scale = rng.uniform(0.7, 1.3)
        dx, dz = rng.uniform(-0.3, 0.3, 2)
        node = {
            "mesh": knot,
            "translation": [x - 49.5 + dx, 0.5 * scale, z - 49.5 + dz],
            "rotation": unit(rng.normal(size=4)).tolist(),
            "scale": [scale] * 3,
        }
        scene.append("nodes", node)
    sun = {"type": "directional", "intensity": 3, "color": [1, 0.95, 0.85]}
    scene.light(sun, rotation=unit(np.array([-0.3, 0.45, 0.15, 0.8])).tolist())
    return scene


GENERATED = {make.__name__: make for make in (cornell_box, many_lights, instance_field)}
