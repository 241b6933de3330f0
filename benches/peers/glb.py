"""Writes binary glTF."""

import json
import struct
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from gltf import Json
from shapes import Shape, vertex_normals


class Scene:
    """A glTF document under construction."""

    def __init__(self) -> None:
        self.binary = bytearray()
        self.lights: list[Json] = []
        self.parts: dict[str, list[Json]] = {
            key: [] for key in ("accessors", "bufferViews", "materials", "meshes", "nodes")
        }

    def append(self, key: str, item: Json) -> int:
        self.parts[key].append({"name": f"{key}{len(self.parts[key])}", **item})
        return len(self.parts[key]) - 1

    def accessor(self, values: np.ndarray) -> int:
        """Stores an N x 3 array as vectors and a flat one as indices."""
        vectors = values.ndim == 2
        values = values.astype("<f4" if vectors else "<u4")
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": values.nbytes}
        self.binary += values.tobytes()
        accessor = {"bufferView": self.append("bufferViews", view), "count": len(values)}
        if vectors:
            bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
            return self.append(
                "accessors", accessor | bounds | {"type": "VEC3", "componentType": 5126}
            )
        return self.append("accessors", accessor | {"type": "SCALAR", "componentType": 5125})

    def mesh(self, shape: Shape, material: Json, smooth: bool = False) -> int:
        attributes = {"POSITION": self.accessor(shape[0])}
        if smooth:
            attributes["NORMAL"] = self.accessor(vertex_normals(shape))
        primitive = {
            "attributes": attributes,
            "indices": self.accessor(shape[1].ravel()),
            "material": self.append("materials", material),
        }
        return self.append("meshes", {"primitives": [primitive]})

    def add(self, shape: Shape, material: Json) -> None:
        self.append("nodes", {"mesh": self.mesh(shape, material)})

    def light(self, light: Json, **placement: list[float]) -> None:
        reference = {"KHR_lights_punctual": {"light": len(self.lights)}}
        self.append("nodes", {"extensions": reference, **placement})
        self.lights.append(light)

    def save(self, path: Path) -> None:
        document: Json = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self.parts["nodes"])))}],
            "buffers": [{"byteLength": len(self.binary)}],
            **self.parts,
        }
        used = {
            name for material in self.parts["materials"] for name in material.get("extensions", {})
        }
        if self.lights:
            used.add("KHR_lights_punctual")
            document["extensions"] = {"KHR_lights_punctual": {"lights": self.lights}}
        if used:
            document["extensionsUsed"] = sorted(used)
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def pbr(colour: ArrayLike, roughness: float = 1, metallic: float = 0) -> Json:
    factors = {
        "baseColorFactor": [*colour, 1],
        "roughnessFactor": roughness,
        "metallicFactor": metallic,
    }
    return {"pbrMetallicRoughness": factors}


def lambertian(colour: ArrayLike) -> Json:
    return pbr(colour) | {"extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


def emitter(colour: ArrayLike, strength: float) -> Json:
    material = lambertian((0, 0, 0))
    material["emissiveFactor"] = list(colour)
    material["extensions"]["KHR_materials_emissive_strength"] = {"emissiveStrength": strength}
    return material
