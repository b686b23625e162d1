#!/usr/bin/env python3
"""The sizes of complete suites, as resets plus inputs, and the time that `auto` takes. Prints Markdown.

The baseline is the smallest suite of misstep's published methods. With --peers it is the smallest in a table
of other tools' results, which has the columns model, extra_states, method, tests, inputs and cpu_seconds.
With --hybrid-ads it times `--method ads` beside that program instead.
"""

import argparse
import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

PUBLISHED = ("w", "wp", "hsi", "ads", "h", "spy")


@dataclass(frozen=True)
class Result:
    method: str
    size: int
    seconds: float


def timed(command: list[str], stdout: int) -> tuple[bytes, float]:
    """What a command prints, and its CPU seconds."""
    before = os.times()
    said = subprocess.run(command, check=True, stdout=stdout).stdout
    after = os.times()
    return said, after.children_user + after.children_system - before.children_user - before.children_system


def measure(program: str, model: Path, extra: int, method: str) -> Result:
    command = [
        program,
        "suite",
        str(model),
        "--count",
        "--json",
        "--method",
        method,
        "--extra-states",
        str(extra),
    ]
    printed, seconds = timed(command, subprocess.PIPE)
    said = json.loads(printed)
    return Result(method, said["tests"] + said["inputs"], seconds)


def race(program: str, peer: str, model: Path) -> None:
    """The least of three times for the suite without extra states, with the output thrown away."""
    own = [program, "suite", str(model), "--method", "ads", "--extra-states", "0"]
    commands = {
        "hybrid-ads": [peer, "-m", "fixed", "-k", "1", "-l", "1", "-x", "1", "-f", str(model)],
        "`ads`, as text": own,
        "`ads`, as JSON lines": [*own, "--format", "jsonl"],
        "`ads`, `--count`": [*own, "--count"],
    }
    rounds = [
        {name: timed(command, subprocess.DEVNULL)[1] for name, command in commands.items()} for _ in range(3)
    ]
    least = {name: min(times[name] for times in rounds) for name in commands}
    print(f"| {model.name} | Seconds | Speed |\n|---|--:|--:|")
    for name, seconds in least.items():
        print(f"| {name} | {seconds:.2f} | {least['hybrid-ads'] / max(seconds, 0.01):.1f}x |")


def read_peers(path: Path) -> dict[tuple[str, int], list[Result]]:
    peers: dict[tuple[str, int], list[Result]] = {}
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    for row in csv.DictReader(lines, delimiter="\t"):
        result = Result(row["method"], int(row["tests"]) + int(row["inputs"]), float(row["cpu_seconds"]))
        peers.setdefault((row["model"], int(row["extra_states"])), []).append(result)
    return peers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--program", default="build/misstep")
    parser.add_argument("--peers", type=Path, help="tab-separated; cases that it lacks are skipped")
    parser.add_argument(
        "--extra-states", type=int, action="append", help="may be repeated (default: 0 and 1)"
    )
    parser.add_argument("--hybrid-ads", metavar="PROGRAM", help="the models must be plain DOT")
    options = parser.parse_args()
    if options.hybrid_ads:
        for model in options.models:
            race(options.program, options.hybrid_ads, model)
        return
    peers = read_peers(options.peers) if options.peers else None

    print("| Model | Extra states | Best baseline | Its size | `auto` | Ratio | `auto`, s | S-method, s |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    ratios: dict[str, list[float]] = {}
    for model in options.models:
        for extra in options.extra_states or (0, 1):
            if peers is None:
                others = [measure(options.program, model, extra, method) for method in PUBLISHED]
            else:
                others = peers.get((model.name, extra), [])
            if not others:
                continue
            own = measure(options.program, model, extra, "auto")
            best = min(others, key=lambda other: other.size)
            for other in others:
                ratios.setdefault(other.method, []).append(own.size / other.size)
            ratios.setdefault("the best on each case", []).append(own.size / best.size)
            s_seconds = next((f"{other.seconds:.2f}" for other in others if other.method == "s"), "")
            print(
                f"| {model.name.split('.')[0]} | {extra} | {best.method} | {best.size:,} | {own.size:,} "
                f"| {own.size / best.size:.2f} | {own.seconds:.2f} | {s_seconds} |",
                flush=True,
            )

    print("\n| `auto` over | Cases | Geometric mean | Worst |\n|---|--:|--:|--:|")
    for method, values in sorted(ratios.items(), key=lambda item: geometric_mean(item[1])):
        print(f"| {method} | {len(values)} | {geometric_mean(values):.2f} | {max(values):.2f} |")


if __name__ == "__main__":
    main()
