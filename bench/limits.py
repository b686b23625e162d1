#!/usr/bin/env python3
"""Passes each limit on size with a small packed file, under a cap on memory and processor time.

The limits that are cheap to pass are tried by tests/robust/limits_test.cpp instead.
"""

import argparse
import gzip
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CAP = ["prlimit", f"--as={8 << 30}", "--cpu=120"]
EXPLAIN = "explain --regex a*"
MODEL = ROOT / "examples/vending/model.dot"


@dataclass(frozen=True)
class Trial:
    what: str
    command: str
    extension: str
    repeated: str
    head: str = ""
    mebibytes: int = 8192


TRIALS = [
    Trial("a model of blanks", "info", "dot", " "),
    Trial("a file to reduce", "reduce -o out --test /bin/true", "cnf", "1 0\n"),
    Trial(
        "variables",
        "convert --flatten",
        "dot",
        " ",
        'digraph { vars="n: 0..999999999 = 0"; __start -> a; a -> a [label=up, do="n = n + 1"] }',
        1,
    ),
    Trial("KISS2 of empty lines", "info", "kiss2", "\n", "", 1000),
    Trial("Mermaid of empty lines", "info", "mmd", "\n", "stateDiagram\n", 1000),
    Trial("XML of empty elements", "info", "scxml", "<a/>", "<scxml>", 1000),
    Trial("JSON of brackets", "info", "json", "[", "", 1000),
    Trial("one name", EXPLAIN, "txt", "a"),
    Trial("events", EXPLAIN, "txt", "a "),
    Trial("cases", EXPLAIN, "seq", "a\n"),
    Trial("lines", EXPLAIN, "txt", "a" + "\n" * 1023),
    Trial("one line", EXPLAIN, "jsonl", " "),
    Trial("a row of commas", EXPLAIN, "csv", ",", "", 250),
    Trial("an open quote", EXPLAIN, "csv", "a" * 1023 + "\n", 'event\n"'),
    Trial("an attribute", EXPLAIN, "xes", "a", '<log a="'),
    Trial("an element's text", EXPLAIN, "xes", "a", "<log>"),
    Trial(
        "recorded steps",
        f"repair {MODEL}",
        "jsonl",
        '{"inputs":[' + '"coin",' * 999 + '"coin"],"outputs":[' + "1," * 999 + "1]}\n",
    ),
]


def attempt(misstep: Path, trial: Trial, folder: Path) -> str:
    block = gzip.compress(trial.repeated.encode() * ((1 << 20) // len(trial.repeated)))
    file = f"file.{trial.extension}.gz"
    (folder / file).write_bytes(gzip.compress(trial.head.encode()) + block * trial.mebibytes)
    command = ["time", "-f", "%U %S %M", "-o", "cost", *CAP, str(misstep), *trial.command.split(), file]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    user, system, peak = map(float, (folder / "cost").read_text().split()[-3:])
    cells = [
        trial.what,
        f"{trial.mebibytes:,} MiB",
        f"{run.returncode}",
        f"{user + system:.1f} s",
        f"{peak / 1024:,.0f} MiB",
        run.stderr.strip().split(": ", 1)[-1][:100],
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", default=[""], help="run the trials whose names start with these")
    parser.add_argument("--misstep", type=Path, default=ROOT / "build/misstep")
    arguments = parser.parse_args()
    print("| File | Unpacked | Exit status | Time | Memory | Message |")
    print("|---" * 6 + "|")
    for trial in TRIALS:
        if trial.what.startswith(tuple(arguments.only)):
            with tempfile.TemporaryDirectory() as folder:
                print(attempt(arguments.misstep.resolve(), trial, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
