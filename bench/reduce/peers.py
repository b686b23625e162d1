#!/usr/bin/env python3
"""misstep reduce beside plain ddmin and C-Vise: the size of each result, and the test runs that it took.

TASKS is a table with the tab-separated columns name, file and script, whose paths start from its own folder.
A script gets the candidate's path and exits 0 if it is interesting. Prints a Markdown table.
"""

import argparse
import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
PEERS = ["ddmin", "cvise"]


@dataclass
class Task:
    name: str
    file: Path
    script: Path


@dataclass
class Result:
    size: int
    runs: int
    stopped: bool

    def __str__(self) -> str:
        return f"{self.size:,}{'*' if self.stopped else ''} in {self.runs:,}"


def read_tasks(table: Path) -> list[Task]:
    folder = table.resolve().parent
    rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    return [Task(row["name"], folder / row["file"], folder / row["script"]) for row in rows]


def size_of(file: Path) -> int:
    """Tokens outside comments, so that deleting white space gains nothing."""
    comment, token = (
        (r"--.*", r":=|<->|->|!=|[\w.$#@\[\]-]+|\S") if file.suffix == ".smv" else (r"(?m)^c.*", r"\S+")
    )
    return len(re.findall(token, re.sub(comment, "", file.read_text())))


class Workplace:
    """A folder with a copy of a task's file, and a test in C-Vise's style that counts its runs."""

    def __init__(self, task: Task, folder: Path) -> None:
        self.task = task
        self.folder = folder
        self.copy = Path(shutil.copyfile(task.file, folder / task.file.name))
        self.log = folder / "runs"
        self.log.touch()
        self.test = folder / "test.sh"
        call = shlex.join([str(task.script), task.file.name])
        self.test.write_text(f"#!/bin/sh\necho >>{shlex.quote(str(self.log))}\nexec {call}\n")
        self.test.chmod(0o755)

    def runs(self) -> int:
        return self.log.stat().st_size

    def reduce(self, command: list[str | Path], most_runs: float) -> Result:
        """Runs a reducer that leaves its best file in `copy`, and checks that file."""
        with (self.folder / "output").open("w") as output:
            reducer = subprocess.Popen(
                command,
                cwd=self.folder,
                env=os.environ | {"TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
        try:
            while reducer.poll() is None and self.runs() < most_runs:
                time.sleep(0.05)
        finally:
            if stopped := reducer.poll() is None:
                os.killpg(reducer.pid, signal.SIGTERM)
        if reducer.wait() != 0 and not stopped:
            raise SystemExit(f"{command[0]} ended with status {reducer.returncode} on {self.task.name}")
        subprocess.run([self.task.script, self.copy], check=True, capture_output=True)
        return Result(size_of(self.copy), self.runs(), stopped)


def run_misstep(misstep: Path, task: Task) -> tuple[Result, float]:
    """The result, and the share of the time in which no test ran."""
    with tempfile.TemporaryDirectory() as folder:
        place = Workplace(task, Path(folder))
        result = place.reduce(
            [misstep, "reduce", task.file, "-o", place.copy, "--test", place.test, "--json"], 1e9
        )
        report = json.loads((place.folder / "output").read_text())
        return result, 1 - report["test_seconds"] / report["seconds"]


def run_peer(peer: str, misstep: Path, task: Task, most_runs: int) -> Result:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        place = Workplace(task, Path(folder))
        commands: dict[str, list[str | Path]] = {
            "ddmin": [
                misstep,
                "reduce",
                task.file,
                "-o",
                place.copy,
                "--test",
                place.test,
                "--algorithm",
                "ddmin",
            ],
            "cvise": ["cvise", "--not-c", "-n", "1", "--tidy", "--skip-key-off", place.test, place.copy.name],
        }
        return place.reduce(commands[peer], most_runs)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", metavar="TASKS", nargs="?", type=Path, default=HERE / "tasks.tsv")
    parser.add_argument("--misstep", type=Path, default=HERE.parents[1] / "build/misstep")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument(
        "--peer-runs", type=int, default=10_000, help="stop a peer after about so many runs, marked *"
    )
    arguments = parser.parse_args()
    misstep = arguments.misstep.resolve()

    ratios: dict[str, list[tuple[float, float]]] = {peer: [] for peer in arguments.peers}
    print_row("Task", "Tokens", "misstep: tokens in runs", "Own time", *ratios)
    print_row(*["---"] * (4 + len(ratios)))
    for task in read_tasks(arguments.tasks):
        ours, own_time = run_misstep(misstep, task)
        theirs = {peer: run_peer(peer, misstep, task, arguments.peer_runs) for peer in ratios}
        print_row(task.name, f"{size_of(task.file):,}", ours, f"{own_time:.1%}", *theirs.values())
        for peer, result in theirs.items():
            ratios[peer].append((ours.size / max(result.size, 1), ours.runs / result.runs))
    for peer, pairs in ratios.items():
        size, runs = map(geometric_mean, zip(*pairs, strict=True))
        print(f"\nBeside {peer}: {size:.2f}x its size in {runs:.2f}x its runs (geometric means).")


if __name__ == "__main__":
    main()
