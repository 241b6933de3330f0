"""Noise, convergence and agreement of linear RGB images."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import OpenEXR
from numpy.lib.stride_tricks import sliding_window_view

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
TRIMMED = 0.001  # the share of pixels, the noisiest, that is left out
SMOOTHING = 5  # side of the box filter on the mean image, in pixels
BLOCK = 16


@dataclass(frozen=True)
class Level:
    """One renderer at one sample count."""

    spp: int
    seconds: float
    cpu_seconds: float
    noise: float
    untrimmed_noise: float


def read_exr(path: Path) -> np.ndarray:
    channels = OpenEXR.File(str(path), separate_channels=True).channels()
    return np.dstack([channels[name].pixels for name in "RGB"]).astype(float)


def dark_floor(image: np.ndarray) -> float:
    """A tenth of the median luminance: anything darker is not weighted up any further."""
    luminance = image @ LUMINANCE
    return 0.1 * float(np.median(luminance[luminance > 0]))


def relative_mse(a: np.ndarray, b: np.ndarray, mean: np.ndarray) -> tuple[float, float]:
    """The relative variance of one render, from two independent ones: trimmed and whole.

    The mean is smoothed so that a pixel's own noise hardly enters its weight.
    """
    pad = SMOOTHING // 2
    padded = np.pad(mean, ((pad, pad), (pad, pad), (0, 0)), mode="edge")
    smooth = sliding_window_view(padded, (SMOOTHING, SMOOTHING), (0, 1)).mean((-2, -1))
    errors = ((a - b) ** 2 / 2 / (smooth**2 + dark_floor(smooth) ** 2)).mean(-1)
    kept = np.sort(errors, axis=None)[: round(errors.size * (1 - TRIMMED))]
    return float(kept.mean()), float(errors.mean())


def smear(a: np.ndarray, b: np.ndarray) -> float:
    """How far neighbouring pixels share the sign of their noise: near 0 unless it was blurred."""
    sign = np.sign((a - b) @ LUMINANCE)
    return float(max((sign[1:] * sign[:-1]).mean(), (sign[:, 1:] * sign[:, :-1]).mean()))


def time_to(target: float, noises: Sequence[float], seconds: Sequence[float]) -> float:
    """Seconds to reach a noise level, from measurements at a low and a high sample count.

    Between the two, time follows the measured power law; beyond them, plain 1/N.
    """
    nearest = np.clip(target, noises[1], noises[0])
    there = np.exp(np.interp(np.log(nearest), np.log(noises[::-1]), np.log(seconds[::-1])))
    return float(there * nearest / target)


def agreement(image: np.ndarray, reference: np.ndarray) -> tuple[float, float]:
    """The ratio of mean luminance, and the median relative difference of block means."""
    rows, columns = image.shape[0] // BLOCK, image.shape[1] // BLOCK

    def blocks(rgb: np.ndarray) -> np.ndarray:
        cropped = rgb[: rows * BLOCK, : columns * BLOCK]
        return cropped.reshape(rows, BLOCK, columns, BLOCK, 3).mean((1, 3))

    ours, theirs = blocks(image), blocks(reference)
    differences = np.abs(ours - theirs).sum(-1) / np.maximum(theirs.sum(-1), dark_floor(reference))
    luminance_ratio = (image @ LUMINANCE).mean() / (reference @ LUMINANCE).mean()
    return float(luminance_ratio), float(np.median(differences))
