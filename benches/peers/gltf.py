"""Just enough of a glTF 2.0 reader for the peers: nodes, accessors and images."""

import base64
import json
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

Json = dict[str, Any]

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Unsupported(Exception):
    """The scene needs something that this renderer cannot represent."""


def local_matrix(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]], float)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


class Document:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        data = path.read_bytes()
        self.glb_chunk = b""
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            data, self.glb_chunk = data[20 : 20 + length], data[28 + length :]
        self.json: Json = json.loads(data)

    def nodes(self) -> Iterator[tuple[Json, np.ndarray]]:
        """Every node of the default scene, with its world matrix."""
        scene = self.json.get("scenes", [{}])[self.json.get("scene", 0)]
        stack = [(index, np.eye(4)) for index in reversed(scene.get("nodes", []))]
        while stack:
            index, parent = stack.pop()
            node = self.json["nodes"][index]
            world = parent @ local_matrix(node)
            yield node, world
            stack += [(child, world) for child in reversed(node.get("children", []))]

    def material(self, index: int | None) -> Json:
        material: Json = {} if index is None else self.json["materials"][index]
        return material

    def accessor(self, index: int) -> np.ndarray:
        accessor = self.json["accessors"][index]
        if "sparse" in accessor or "bufferView" not in accessor:
            raise Unsupported("sparse accessors")
        dtype = np.dtype(COMPONENT_TYPES[accessor["componentType"]])
        width = COMPONENT_COUNTS[accessor["type"]]
        view = self.json["bufferViews"][accessor["bufferView"]]
        values = np.ndarray(
            (accessor["count"], width),
            dtype,
            self._buffer(view["buffer"]),
            offset=view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
            strides=(view.get("byteStride", width * dtype.itemsize), dtype.itemsize),
        )
        if accessor.get("normalized"):
            return np.maximum(values / np.iinfo(dtype).max, -1)
        return values

    def image(self, index: int) -> bytes:
        image = self.json["images"][index]
        if "uri" in image:
            return self._read(image["uri"])
        view = self.json["bufferViews"][image["bufferView"]]
        start = view.get("byteOffset", 0)
        return self._buffer(view["buffer"])[start : start + view["byteLength"]]

    @cache
    def _buffer(self, index: int) -> bytes:
        uri = self.json["buffers"][index].get("uri")
        return self.glb_chunk if uri is None else self._read(uri)

    def _read(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return (self.folder / unquote(uri)).read_bytes()
