#!/usr/bin/env python3
"""The memory and time of misstep reduce on large formulas, beside cadical's memory for solving each once.

A formula is random 3-SAT with two clauses a variable, which is easy to satisfy, and four binary clauses far
apart that contradict each other. It must stay unsatisfiable, with no clause of fewer than two literals.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONTRADICTION = ["1 2 0", "1 -2 0", "-1 2 0", "-1 -2 0"]
# The result is tested once more at the end, so the last run sees its parent's peak, without the solver's.
TEST = """#!/bin/sh
grep VmHWM /proc/$PPID/status >"{peak}"
exec "{root}/examples/reduce/no-units.sh" "$1"
"""


def write_formula(file: Path, clauses: int) -> None:
    rng = random.Random(clauses)
    variables = range(1, clauses // 2 + 1)
    lines = [
        " ".join(f"{rng.choice(('', '-'))}{v}" for v in rng.sample(variables, 3)) + " 0"
        for _ in range(clauses)
    ]
    for at, clause in zip(rng.sample(range(clauses), len(CONTRADICTION)), CONTRADICTION, strict=True):
        lines[at] = clause
    file.write_text(f"p cnf {len(variables)} {clauses}\n" + "\n".join(lines) + "\n")


def solver_kilobytes(formula: Path) -> int:
    run = subprocess.run(
        ["time", "-f", "%M", "cadical", "-q", "-n", formula], capture_output=True, check=False
    )
    return int(run.stderr.split()[-1])


def measure(misstep: Path, clauses: int, folder: Path) -> str:
    formula, test, peak = folder / "large.cnf", folder / "test.sh", folder / "peak"
    write_formula(formula, clauses)
    test.write_text(TEST.format(peak=peak, root=ROOT))
    test.chmod(0o755)
    command: list[str | Path] = [
        misstep,
        "reduce",
        formula,
        "-o",
        folder / "small.cnf",
        "--test",
        test,
        "--json",
    ]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    cells = [
        f"{clauses:,}",
        f"{report['before'] / 2**20:.1f} MiB",
        f"{int(peak.read_text().split()[1]) / 1024:.0f} MiB",
        f"{solver_kilobytes(formula) / 1024:.0f} MiB",
        f"{report['sizes']['clauses']['after']}",
        f"{report['runs']}",
        f"{report['seconds']:.1f} s",
        f"{1 - report['test_seconds'] / report['seconds']:.1%}",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clauses", nargs="*", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--misstep", type=Path, default=ROOT / "build/misstep")
    arguments = parser.parse_args()
    print("| Clauses | File | Peak memory | cadical's | Clauses left | Runs | Time | Own time |")
    print("|---" * 8 + "|")
    for clauses in arguments.clauses:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(arguments.misstep, clauses, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
