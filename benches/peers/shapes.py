"""Triangle meshes for the generated scenes."""

import numpy as np
from numpy.typing import ArrayLike

Shape = tuple[np.ndarray, np.ndarray]  # positions, counter-clockwise triangles


def join(shapes: list[Shape]) -> Shape:
    offsets = np.cumsum([0] + [len(positions) for positions, _ in shapes])
    triangles = [shape[1] + offset for shape, offset in zip(shapes, offsets)]
    return np.concatenate([positions for positions, _ in shapes]), np.concatenate(triangles)


def quad(corner: ArrayLike, u: ArrayLike, v: ArrayLike) -> Shape:
    """The parallelogram that faces u x v."""
    weights = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    return corner + weights @ np.array([u, v], float), np.array([[0, 1, 2], [0, 2, 3]])


def box(centre: ArrayLike, extent: ArrayLike, yaw: float = 0) -> Shape:
    c, s = np.cos(yaw), np.sin(yaw)
    x, y, z = np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]) * np.array(extent)[:, None]
    low = centre - (x + y + z) / 2
    turns = [(x, y, z), (y, z, x), (z, x, y)]
    return join([face for u, v, w in turns for face in (quad(low + w, u, v), quad(low, v, u))])


def tetrahedron(centre: np.ndarray, radius: float) -> Shape:
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / np.sqrt(3)
    return centre + radius * corners, np.array([[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]])


def torus_knot(rings: int = 128, sides: int = 12) -> Shape:
    t = np.linspace(0, 2 * np.pi, rings, endpoint=False)
    radius = 0.3 + 0.13 * np.cos(3 * t)
    spine = np.column_stack([radius * np.cos(2 * t), radius * np.sin(2 * t), 0.13 * np.sin(3 * t)])
    tangent = unit(np.roll(spine, -1, 0) - np.roll(spine, 1, 0))
    u = unit(np.cross(tangent, (0, 0, 1)))
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None, None]
    positions = spine + 0.06 * (np.cos(angle) * u + np.sin(angle) * np.cross(tangent, u))
    a = np.arange(sides * rings).reshape(sides, rings)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    return positions.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def vertex_normals(shape: Shape) -> np.ndarray:
    positions, triangles = shape
    a, b, c = positions[triangles.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return unit(normals)
