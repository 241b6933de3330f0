"""Races renderers against Cycles and Mitsuba: the time each needs to reach the same noise."""

import argparse
import json
import os
import shlex
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import metrics
from gltf import Json
from measure import Failed, Result, measure
from scenes import GENERATED

HERE = Path(__file__).resolve().parent
FORMAT = 1  # of the JSON
PEERS = ("cycles", "mitsuba")
REFERENCE = "cycles"
UNSUPPORTED = 3  # a peer's exit code for a scene that it cannot represent
MAX_LUMINANCE_ERROR = 0.15  # these leave room for other BRDFs: the peers differ by 9% and 13%
MAX_BLOCK_DIFFERENCE = 0.20
COLUMNS = (
    "load s",
    "thumb s",
    "Mpath/s",
    "/CPU s",
    "relMSE",
    "rate",
    "to equal",
    "vs best",
    "lum.",
    "blocks",
)


def compare(results: dict[str, Result], images: dict[str, np.ndarray], clock: str) -> float:
    """Fills in the comparisons between renderers and returns the noise level raced to."""
    target = geometric_mean(level.noise for level in results[REFERENCE].levels)
    for name, result in results.items():
        noises = [level.noise for level in result.levels]
        seconds = [
            level.cpu_seconds if clock == "cpu" else level.seconds for level in result.levels
        ]
        result.seconds_to_target = metrics.time_to(target, noises, seconds)
        result.extrapolated = not noises[1] <= target <= noises[0]
        result.luminance_ratio, result.block_difference = metrics.agreement(
            images[name], images[REFERENCE]
        )
    best = min(results[name].seconds_to_target for name in PEERS if name in results)
    for result in results.values():
        result.time_ratio = result.seconds_to_target / best
    return target


def row(label: str, cells: tuple[str, ...]) -> str:
    return f"{label:<18}" + "".join(f"{cell:>9}" for cell in cells)


def cells(result: Result) -> tuple[str, ...]:
    return (
        f"{result.load_seconds:.2f}",
        f"{result.thumbnail_seconds:.2f}" if result.thumbnail_seconds else "-",
        f"{result.mpaths_per_second:.2f}",
        f"{result.mpaths_per_cpu_second:.2f}",
        f"{result.levels[1].noise:.3g}",
        f"{result.convergence:.2f}",
        f"{'~' * result.extrapolated}{result.seconds_to_target:.2f}",
        f"{result.time_ratio:.2f}x",
        f"{result.luminance_ratio:.3f}",
        f"{result.block_difference:.1%}",
    )


def locate(case: Json, assets: Path | None, folder: Path) -> Json:
    """The case with paths that can be opened. A generated scene is written into `folder`."""

    def find(name: str) -> str:
        if assets is None:
            sys.exit(f"race: {case['name']} needs {name}; name its folder with --assets")
        if not (assets / name).is_file():
            sys.exit(f"race: {case['name']} needs {assets / name}, which is no file")
        return str(assets / name)

    env = find(case["env"]) if case["env"].endswith(".hdr") else case["env"]
    if "scene" in case:
        return case | {"scene": find(case["scene"]), "env": env}
    scene = folder / f"{case['generated']}.glb"
    GENERATED[case["generated"]]().save(scene)
    return case | {"scene": str(scene), "env": env}


def race(
    case: Json, commands: dict[str, list[str]], args: argparse.Namespace, folder: Path
) -> Json:
    results: dict[str, Result] = {}
    images: dict[str, np.ndarray] = {}
    failed: dict[str, str] = {}
    refused: dict[str, str] = {}
    for index, (name, command) in enumerate(commands.items()):
        stem = folder / f"{case['name']}-{index}"
        try:
            results[name], images[name] = measure(command, case, args.scale, args.quick, stem)
        except Failed as error:
            (refused if name in PEERS and error.code == UNSUPPORTED else failed)[name] = str(error)
    if REFERENCE not in results:
        sys.exit(f"race: no reference for {case['name']}: {(failed | refused)[REFERENCE]}")
    target = compare(results, images, args.clock)
    for name, result in results.items():
        if (
            abs(result.luminance_ratio - 1) > MAX_LUMINANCE_ERROR
            or result.block_difference > MAX_BLOCK_DIFFERENCE
        ):
            failed[name] = f"the image is too far from that of {REFERENCE}"
    lines = [row(case["name"], COLUMNS)]
    lines += [row(f"  {name}", cells(result)) for name, result in results.items()]
    lines += [f"  {name:<16}refused: {why}" for name, why in refused.items()]
    lines += [f"  {name:<16}FAILED: {why}" for name, why in failed.items()]
    print("\n".join(lines), file=args.table, flush=True)
    renderers = {name: asdict(result) for name, result in results.items()}
    return {"target_noise": target, "renderers": renderers, "refused": refused, "failed": failed}


def summarise(cases: dict[str, Json], names: list[str], args: argparse.Namespace) -> Json:
    summary = {}
    lines = [f"\n{args.clock} time to equal noise over the best peer's, geometric mean:"]
    for name in names:
        finished = [case for case in cases.values() if name not in case["failed"] | case["refused"]]
        if finished:
            ratio = geometric_mean(case["renderers"][name]["time_ratio"] for case in finished)
            summary[name] = {"time_ratio": ratio, "cases": len(finished)}
            lines.append(f"  {name:<16}{ratio:.2f}x on {len(finished)} of {len(cases)} cases")
    print("\n".join(lines), file=args.table)
    return summary


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="race", description=__doc__)
    parser.add_argument(
        "--assets",
        type=Path,
        default=os.environ.get("ALHAZEN_ASSETS"),
        metavar="FOLDER",
        help="holds the cases' models/ and env/ (default: $ALHAZEN_ASSETS)",
    )
    parser.add_argument("--cases", type=Path, default=HERE / "cases.json", metavar="FILE")
    parser.add_argument("--only", action="append", metavar="NAME", help="run just this case")
    parser.add_argument(
        "--renderer", action="append", default=[], metavar="COMMAND", help="may be repeated"
    )
    parser.add_argument(
        "--label", action="append", default=[], metavar="NAME", help="for each --renderer in turn"
    )
    parser.add_argument(
        "--quick", action="store_true", help="a quarter of the samples, no thumbnail"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies width and height")
    parser.add_argument(
        "--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the images and reports")
    parser.add_argument("--json", action="store_true", help="JSON on stdout, the table on stderr")
    args = parser.parse_args()
    args.table = sys.stderr if args.json else sys.stdout
    args.cases = json.loads(args.cases.read_text())
    names = [case["name"] for case in args.cases]
    if not set(args.only or []) <= set(names):
        parser.error(f"the cases are {', '.join(names)}")
    return args


def main() -> None:
    args = parse()
    commands = {name: [sys.executable, "-B", str(HERE / f"render_{name}.py")] for name in PEERS}
    labels = iter(args.label)
    for text in args.renderer:
        command = shlex.split(text)
        name = next(labels, Path(command[0]).name)
        commands[f"{name}#{len(commands)}" if name in commands else name] = command

    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        chosen = [case for case in args.cases if not args.only or case["name"] in args.only]
        located = [locate(case, args.assets, folder) for case in chosen]
        cases = {case["name"]: race(case, commands, args, folder) for case in located}

    summary = summarise(cases, list(commands), args)
    if args.json:
        method = {"format": FORMAT, "clock": args.clock, "quick": args.quick, "scale": args.scale}
        print(json.dumps(method | {"cases": cases, "summary": summary}, indent=2))
    sys.exit(any(case["failed"] for case in cases.values()))


if __name__ == "__main__":
    main()
