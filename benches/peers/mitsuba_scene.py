"""A glTF document as Mitsuba's shapes and emitters."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import mitsuba as mi
import numpy as np

import cli
from gltf import Document, Json, Unsupported
from mitsuba_materials import Materials, rgb

SUPPORTED_EXTENSIONS = {
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_specular",  # only to switch the specular layer off
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_xmp_json_ld",
}


def container(kind: str, children: Iterable[Json | mi.Object]) -> Json:
    return {"type": kind} | {f"child{i}": child for i, child in enumerate(children)}


def make_mesh(
    vertices: dict[str, np.ndarray], faces: np.ndarray, properties: mi.Properties
) -> mi.Mesh:
    has_normals, has_uv = "vertex_normals" in vertices, "vertex_texcoords" in vertices
    mesh = mi.Mesh(
        "", len(vertices["vertex_positions"]), len(faces), properties, has_normals, has_uv
    )
    parameters = mi.traverse(mesh)
    parameters["faces"] = faces.astype(np.uint32).ravel()
    for name, values in vertices.items():
        parameters[name] = values.astype(np.float32).ravel()
    parameters.update()
    if has_normals:  # new positions make Mitsuba recompute the normals
        parameters["vertex_normals"] = vertices["vertex_normals"].astype(np.float32).ravel()
        parameters.update()
    return mesh


class Converter:
    def __init__(self, document: Document) -> None:
        self.document, self.json = document, document.json
        self.materials = Materials(document)
        if unknown := set(self.json.get("extensionsUsed", [])) - SUPPORTED_EXTENSIONS:
            raise Unsupported(", ".join(sorted(unknown)))

    def meshes(self, primitive: Json, world: np.ndarray) -> Iterator[mi.Mesh]:
        attributes, material = primitive["attributes"], primitive.get("material")
        read = self.document.accessor
        if primitive.get("mode", 4) != 4:
            raise Unsupported("primitives other than triangles")
        if "targets" in primitive or "COLOR_0" in attributes or "JOINTS_0" in attributes:
            raise Unsupported("vertex colours, skins or morph targets")
        positions = read(attributes["POSITION"]) @ world[:3, :3].T + world[:3, 3]
        indices = (
            read(primitive["indices"]) if "indices" in primitive else np.arange(len(positions))
        )
        faces = indices.reshape(-1, 3)[:, :: 1 if np.linalg.det(world) > 0 else -1]
        vertices = {"vertex_positions": positions}
        if "NORMAL" in attributes:
            normals = read(attributes["NORMAL"]) @ np.linalg.inv(world[:3, :3])
            lengths = np.linalg.norm(normals, axis=1)[:, None]
            vertices["vertex_normals"] = normals / lengths.clip(1e-20)
        mirrored = np.zeros(len(faces), bool)
        if "TEXCOORD_0" in attributes:
            uv = vertices["vertex_texcoords"] = read(attributes["TEXCOORD_0"]).astype(float)
            # Mitsuba's bitangent has no sign.
            if "normalTexture" in self.document.material(material):
                a, b, c = uv[faces.T]
                mirrored = np.linalg.det(np.stack([b - a, c - a], 1)) > 0
        for side in np.unique(mirrored).tolist():
            properties = mi.Properties()
            properties["bsdf"] = self.materials.bsdf(material, side)
            if (radiance := self.materials.radiance(material)) is not None:
                properties["emitter"] = mi.load_dict({"type": "area", "radiance": radiance})
            yield make_mesh(vertices, faces[mirrored == side], properties)

    def light(self, index: int, world: np.ndarray) -> Json:
        light = self.json["extensions"]["KHR_lights_punctual"]["lights"][index]
        strength = rgb(np.array(light.get("color", (1, 1, 1))) * light.get("intensity", 1))
        to_world = mi.ScalarTransform4f(cli.frame(world[:3, 3], -world[:3, 2], world[:3, 1]))
        if light["type"] == "directional":
            return {"type": "directional", "to_world": to_world, "irradiance": strength}
        emitter = {"type": light["type"], "to_world": to_world, "intensity": strength}
        if light["type"] == "spot":
            emitter["beam_width"] = math.degrees(light["spot"].get("innerConeAngle", 0))
            emitter["cutoff_angle"] = math.degrees(light["spot"].get("outerConeAngle", math.pi / 4))
        return emitter

    def objects(self) -> list[Json | mi.Object]:
        objects: list[Json | mi.Object] = []
        placements = defaultdict(list)
        for node, world in self.document.nodes():
            if "mesh" in node:
                placements[node["mesh"]].append(world)
            if reference := node.get("extensions", {}).get("KHR_lights_punctual"):
                objects.append(self.light(reference["light"], world))
        for index, worlds in placements.items():
            for primitive in self.json["meshes"][index]["primitives"]:
                emits = self.materials.radiance(primitive.get("material")) is not None
                if len(worlds) == 1 or emits:  # emitters cannot be instanced
                    objects += [mesh for world in worlds for mesh in self.meshes(primitive, world)]
                    continue
                group = mi.load_dict(container("shapegroup", self.meshes(primitive, np.eye(4))))
                objects.append(group)
                objects += [
                    {"type": "instance", "group": group, "to_world": mi.ScalarTransform4f(world)}
                    for world in worlds
                ]
        return objects
