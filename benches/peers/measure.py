"""Runs one renderer on one case."""

import json
import math
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import numpy as np

import metrics
from gltf import Json
from metrics import Level

SEEDS = ((1_000_003, 2_000_029), (3_000_017, 4_000_037))  # a pair for each sample count
THUMBNAIL = ((256, 256), 16)
MAX_SMEAR = 0.10


class Failed(Exception):
    def __init__(self, message: str, code: int = 1) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Run:
    image: np.ndarray
    report: Json
    wall: float
    cpu: float


@dataclass
class Result:
    """One renderer on one case. The fields with defaults need the other renderers' results."""

    load_seconds: float
    mpaths_per_second: float
    mpaths_per_cpu_second: float
    levels: list[Level]
    convergence: float  # noise falls as spp to the minus this
    thumbnail_seconds: float | None
    device: str  # empty for the peers, whose reports name none
    seconds_to_target: float = math.nan
    extrapolated: bool = False
    time_ratio: float = math.nan
    luminance_ratio: float = math.nan
    block_difference: float = math.nan


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    command: list[str], case: Json, size: tuple[int, int], spp: int, seed: int, stem: Path
) -> Run:
    output, report = stem.with_suffix(".exr"), stem.with_suffix(".json")
    output.unlink(missing_ok=True)
    report.unlink(missing_ok=True)
    options = {
        "size": f"{size[0]}x{size[1]}",
        "spp": spp,
        "seed": seed,
        "max-bounces": case["max_bounces"],
        "fov": case["fov"],
        "env": case["env"],
        "env-intensity": case.get("env_intensity", 1),
        "filter": "box",
        "report": report,
    }
    line = [*command, "render", case["scene"], "-o", str(output)]
    line += ["--look-from={},{},{}".format(*case["look_from"])]
    line += ["--look-at={},{},{}".format(*case["look_at"])]
    line += [word for name, value in options.items() for word in (f"--{name}", str(value))]
    wall, cpu = time.perf_counter(), children_cpu()
    try:
        process = subprocess.run(line, capture_output=True, text=True)
        wall, cpu = time.perf_counter() - wall, children_cpu() - cpu
        if process.returncode:
            last_words = process.stderr.strip().rpartition("\n")[2]
            raise Failed(last_words or f"exit code {process.returncode}", process.returncode)
        done = Run(metrics.read_exr(output), json.loads(report.read_text()), wall, cpu)
        if done.report["spp"] != spp or not 0 < done.report["seconds"]["render"] <= wall:
            raise Failed("the report has another sample count, or an impossible render time")
    except (OSError, RuntimeError, ValueError, KeyError) as error:
        raise Failed(f"{type(error).__name__}: {error}") from error
    if done.image.shape[1::-1] != size or not np.isfinite(done.image).all() or not done.image.any():
        raise Failed("the image is of another size, not finite, or black")
    return done


def sampling_cpu(pairs: list[list[Run]]) -> list[float]:
    """CPU seconds of sampling at each level: as reported, or else the growth of process time."""
    if "cpu_seconds" in pairs[0][0].report:
        return [mean(one.report["cpu_seconds"]["render"] for one in pair) for pair in pairs]
    low, high = counts = [pair[0].report["spp"] for pair in pairs]
    growth = mean(one.cpu for one in pairs[1]) - mean(one.cpu for one in pairs[0])
    return [max(growth, 1e-3) / (high - low) * spp for spp in counts]


def measure(
    command: list[str], case: Json, scale: float, quick: bool, stem: Path
) -> tuple[Result, np.ndarray]:
    """A renderer's result on a case, and the mean of its images."""
    width, height = (round(side * scale) for side in case["size"])
    size = width, height
    counts = [spp // 4 if quick else spp for spp in case["spp"]]
    pairs = [
        [run(command, case, size, spp, seed, Path(f"{stem}-{spp}spp-{seed}")) for seed in seeds]
        for spp, seeds in zip(counts, SEEDS)
    ]
    image = np.average([a.image + b.image for a, b in pairs], axis=0, weights=counts) / 2
    low, high = levels = [
        Level(
            spp,
            mean(one.report["seconds"]["render"] for one in (a, b)),
            cpu,
            *metrics.relative_mse(a.image, b.image, image),
        )
        for spp, (a, b), cpu in zip(counts, pairs, sampling_cpu(pairs))
    ]
    if not 0 < high.noise < low.noise:
        raise Failed("the noise does not fall with more samples, or the seed is ignored")
    if max(metrics.smear(a.image, b.image) for a, b in pairs) > MAX_SMEAR:
        raise Failed("neighbouring pixels share their noise")
    mpaths = width * height * high.spp / 1e6
    thumbnail = None if quick else run(command, case, *THUMBNAIL, 1, Path(f"{stem}-thumbnail"))
    report = pairs[0][0].report
    result = Result(
        load_seconds=median(one.report["seconds"]["load"] for pair in pairs for one in pair),
        mpaths_per_second=mpaths / high.seconds,
        mpaths_per_cpu_second=mpaths / high.cpu_seconds,
        levels=levels,
        convergence=math.log(low.noise / high.noise, high.spp / low.spp),
        thumbnail_seconds=thumbnail.wall if thumbnail else None,
        device=", ".join(report[key] for key in ("device", "driver") if key in report),
    )
    return result, image
