"""glTF materials as Mitsuba's BSDFs and radiances."""

from __future__ import annotations

import io
from functools import cache

import mitsuba as mi
import numpy as np
from PIL import Image

from gltf import Document, Json, Unsupported

WRAP_MODES = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
NEAREST = 9728
LINEAR = np.arange(256, dtype=np.float32) / 255
SRGB = np.where(LINEAR < 0.04045, LINEAR / 12.92, ((LINEAR + 0.055) / 1.055) ** 2.4)


def rgb(value: np.ndarray) -> Json:
    return {"type": "rgb", "value": [float(channel) for channel in value]}


def sampled_by_area(texture: mi.Texture) -> mi.Texture:
    """Passes a texture off as a constant, so that an area light samples its mesh, not its UVs.

    Sampling by UV is only right when the map stays in the unit square and has no overlaps.
    """

    class Disguised(mi.Texture):  # type: ignore[misc]
        def eval(self, si: mi.SurfaceInteraction3f, active: mi.Bool = True) -> mi.Color3f:
            return texture.eval(si, active)

        def is_spatially_varying(self) -> bool:
            return False

    return Disguised(mi.Properties())


class Materials:
    """Converts each material of a document once."""

    def __init__(self, document: Document) -> None:
        self.document, self.json = document, document.json
        self.has_alpha = False

    @cache
    def pixels(self, image: int) -> np.ndarray:
        return np.asarray(Image.open(io.BytesIO(self.document.image(image))).convert("RGBA"))

    def texture(
        self,
        info: Json | None,
        channels: slice,
        table: np.ndarray,
        factor: float | np.ndarray = 1,
        offset: float = 0,
    ) -> Json | float:
        """`factor` times the chosen channels of a texture, each byte decoded through `table`."""
        if info is None:
            value = factor * table[255]
            return rgb(value) if np.ndim(value) else float(value)
        texture = self.json["textures"][info["index"]]
        sampler = self.json["samplers"][texture["sampler"]] if "sampler" in texture else {}
        wrap = sampler.get("wrapS", 10497)
        if info.get("texCoord", 0) or wrap != sampler.get("wrapT", 10497):
            raise Unsupported("a second UV set, or a different wrap mode for each axis")
        values = table[self.pixels(texture["source"])[..., channels]] * np.float32(factor) + offset
        return {
            "type": "bitmap",
            "bitmap": mi.Bitmap(values.astype(np.float32)),
            "raw": True,
            "wrap_mode": WRAP_MODES[wrap],
            "filter_type": "nearest" if sampler.get("magFilter") == NEAREST else "bilinear",
        }

    @cache
    def reflection(self, index: int | None) -> mi.BSDF:
        material = self.document.material(index)
        pbr, extensions = material.get("pbrMetallicRoughness", {}), material.get("extensions", {})
        tint = np.array(pbr.get("baseColorFactor", (1, 1, 1))[:3])
        colour = self.texture(pbr.get("baseColorTexture"), np.s_[:3], SRGB, tint)
        packed, metallic = pbr.get("metallicRoughnessTexture"), pbr.get("metallicFactor", 1)
        specular = extensions.get("KHR_materials_specular", {})
        if specular.get("specularFactor") == 0 and metallic == 0:
            return mi.load_dict({"type": "diffuse", "reflectance": colour})
        if specular not in ({}, {"specularFactor": 1}):
            raise Unsupported("KHR_materials_specular, other than to make a Lambertian surface")
        principled = {
            "type": "principled",
            "base_color": colour,
            "metallic": self.texture(packed, np.s_[2:3], LINEAR, metallic) if metallic else 0.0,
            "roughness": self.texture(packed, np.s_[1:2], LINEAR, pbr.get("roughnessFactor", 1)),
            "eta": float(extensions.get("KHR_materials_ior", {}).get("ior", 1.5)),
        }
        return mi.load_dict(principled)

    @cache
    def bsdf(self, index: int | None, mirrored_uv: bool) -> mi.BSDF:
        material, bsdf = self.document.material(index), self.reflection(index)
        if info := material.get("normalTexture"):
            x = info.get("scale", 1)
            y = -x if mirrored_uv else x
            normals = self.texture(info, np.s_[:3], LINEAR - 0.5, np.array([x, y, 1]), offset=0.5)
            bsdf = {"type": "normalmap", "normalmap": normals, "bsdf": bsdf}
        bsdf = {"type": "twosided", "bsdf": bsdf}
        if (mode := material.get("alphaMode", "OPAQUE")) != "OPAQUE":
            self.has_alpha = True
            pbr = material.get("pbrMetallicRoughness", {})
            table = LINEAR * pbr.get("baseColorFactor", (1, 1, 1, 1))[3]
            if mode == "MASK":
                table = np.float32(table >= material.get("alphaCutoff", 0.5))
            opacity = self.texture(pbr.get("baseColorTexture"), np.s_[3:], table)
            bsdf = {"type": "mask", "opacity": opacity, "bsdf": bsdf}
        return mi.load_dict(bsdf)

    @cache
    def radiance(self, index: int | None) -> Json | mi.Texture | None:
        material = self.document.material(index)
        strength = material.get("extensions", {}).get("KHR_materials_emissive_strength", {})
        colour = np.array(material.get("emissiveFactor", (0, 0, 0)))
        factor = colour * strength.get("emissiveStrength", 1)
        if not factor.any():
            return None
        if material.get("doubleSided"):
            raise Unsupported("double-sided emitters")
        if info := material.get("emissiveTexture"):
            return sampled_by_area(mi.load_dict(self.texture(info, np.s_[:3], SRGB, factor)))
        return rgb(factor)
