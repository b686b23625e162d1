"""Usage: learn_aalpy.py BENCH_LEARN MODEL.dot...

Compares the learner with AALpy's L#, which must be importable, until each has the right hypothesis.
Figures are for three seeds: medians for AALpy, and geometric means for misstep.
AALpy finds its counterexamples by its random Wp-method. Times include the
tests and the box, but the last column sets ours beside that of AALpy's learner alone.
"""

import csv
import random
import subprocess
import sys
import time
from collections.abc import Iterable
from statistics import geometric_mean, median
from typing import Any

from aalpy.base import SUL
from aalpy.learning_algs import run_Lsharp
from aalpy.oracles import RandomWpMethodEqOracle
from aalpy.utils import load_automaton_from_file

SEEDS = (1, 2, 3)


class CountingBox(SUL):  # type: ignore[misc]
    """Plays a machine. A run that stays inside earlier runs is free; another costs a reset and its inputs."""

    def __init__(self, machine: Any) -> None:
        super().__init__()
        self.machine = machine
        self.root: dict[str, Any] = {}
        self.cost = 0
        self.pre()

    def pre(self) -> None:
        self.machine.reset_to_initial()
        self.node = self.root
        self.unpaid = 1

    def post(self) -> None:
        pass

    def step(self, letter: str) -> Any:
        self.unpaid += 1
        if letter not in self.node:
            self.cost += self.unpaid
            self.unpaid = 0
        self.node = self.node.setdefault(letter, {})
        return self.machine.step(letter)


class TimedOracle(RandomWpMethodEqOracle):  # type: ignore[misc]
    """Tests without end, but accepts at once the hypothesis that has all the states."""

    def __init__(self, box: CountingBox, states: int) -> None:
        super().__init__(box.machine.get_input_alphabet(), box, num_tests=sys.maxsize)
        self.states = states
        self.seconds = 0.0

    def find_cex(self, hypothesis: Any) -> Any:
        start = time.process_time()
        found = None if hypothesis.size == self.states else super().find_cex(hypothesis)
        self.seconds += time.process_time() - start
        return found


def run_aalpy(path: str, states: int, seed: int) -> tuple[float, float, float]:
    """The resets plus inputs, the processor time, and the part of it outside the oracle."""
    box = CountingBox(load_automaton_from_file(path, "mealy"))
    oracle = TimedOracle(box, states)
    random.seed(seed)
    start = time.process_time()
    run_Lsharp(oracle.alphabet, box, oracle, "mealy", separation_rule="SepSeq", print_level=0)
    seconds = time.process_time() - start
    return box.cost, seconds, seconds - oracle.seconds


def print_row(name: str, ratios: Iterable[float]) -> None:
    print(name, *(f"{ratio:.3f}" for ratio in ratios), sep="\t", flush=True)


def main(bench: str, *paths: str) -> None:
    table = subprocess.run([bench, *paths], check=True, capture_output=True, text=True).stdout
    rows = []
    print("model\tcost over AALpy's\ttime over AALpy's\ttime over its learner's")
    for path, ours in zip(paths, csv.DictReader(table.splitlines(), delimiter="\t"), strict=True):
        runs = [run_aalpy(path, int(ours["states"]), seed) for seed in SEEDS]
        cost, whole, alone = (median(run[at] for run in runs) for at in range(3))
        seconds = float(ours["seconds"])
        rows.append((float(ours["cost"]) / cost, seconds / whole, seconds / alone))
        print_row(ours["model"], rows[-1])
    print_row("geometric mean", map(geometric_mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
