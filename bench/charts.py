#!/usr/bin/env python3
"""Sparse charts: the inputs that tests spend, and the share of faults that they find and locate.

The charts are random, and this script plays them itself. A wrong system is a chart with one or two arrows
changed, which refuses the events that its state does not draw. Faults that no defined word shows are left
out. Prints Markdown.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

EVENTS = [f"e{number}" for number in range(10)]
REFUSAL = "409"
Configuration = tuple[str, int]
Tests = list[list[str]]


@dataclass(frozen=True)
class Arrow:
    source: str
    event: str
    output: str
    target: str
    guard: str = ""  # how n compares with the limit: "<" or ">="
    update: str = ""


@dataclass(frozen=True)
class Chart:
    parents: dict[str, str | None]  # of each innermost state
    arrows: tuple[Arrow, ...]
    limit: int

    def step(self, now: Configuration, event: str) -> tuple[str, Configuration] | None:
        state, n = now
        for source in (state, self.parents[state]):
            for arrow in self.arrows:
                if (arrow.source, arrow.event) == (source, event) and arrow.guard in (
                    "",
                    "<" if n < self.limit else ">=",
                ):
                    return arrow.output, (arrow.target, {"": n, "n++": n + 1, "n = 0": 0}[arrow.update])
        return None

    def answer(self, now: Configuration, event: str) -> tuple[str, Configuration]:
        return self.step(now, event) or (REFUSAL, now)

    def run(self, test: list[str]) -> list[str]:
        now, outputs = ("s0", 0), []
        for event in test:
            output, now = self.answer(now, event)
            outputs.append(output)
        return outputs

    def table(self) -> dict[tuple[Configuration, str], tuple[str, Configuration]]:
        moves, seen = {}, [("s0", 0)]
        for now in seen:
            for event in EVENTS:
                moves[now, event] = self.answer(now, event)
                if moves[now, event][1] not in seen:
                    seen.append(moves[now, event][1])
        return moves

    def mermaid(self) -> str:
        lines = ["stateDiagram-v2"]
        for parent in sorted({parent for parent in self.parents.values() if parent}):
            children = [state for state, own in self.parents.items() if own == parent]
            lines += [f"state {parent} {{", f"[*] --> {children[0]}", *children[1:], "}"]
        lines.append("[*] --> s0")
        for arrow in self.arrows:
            guard = f" [n {arrow.guard} {self.limit}]" if arrow.guard else ""
            actions = "; ".join(filter(None, (arrow.output, arrow.update)))
            lines.append(f"{arrow.source} --> {arrow.target}: {arrow.event}{guard} / {actions}")
        return "\n".join(lines) + "\n"

    def dot(self) -> str:
        """Laid out, with the refusals."""
        edges = (
            f'{s}_{n} -> {t}_{m} [label="{event} / {output}"]'
            for ((s, n), event), (output, (t, m)) in self.table().items()
        )
        return "\n".join(["digraph {", "__start -> s0_0", *edges, "}"])


def random_chart(rng: random.Random, size: int, nested: bool) -> Chart:
    """A ring and as many arrows again. A nested chart has a parent for half its states, and a counter."""
    states = [f"s{number}" for number in range(size)]
    parents = {s: f"p{n // 4}" if nested and n // 4 % 2 else None for n, s in enumerate(states)}
    drawn: dict[tuple[str, str], list[Arrow]] = {}

    def draw(source: str, target: str) -> Arrow:
        event = rng.choice([event for event in EVENTS if (source, event) not in drawn])
        drawn[source, event] = [Arrow(source, event, f"o{rng.randrange(4)}", target)]
        return drawn[source, event][0]

    ring = [draw(state, states[(number + 1) % size]) for number, state in enumerate(states)]
    for source in [*rng.choices(states, k=size), *sorted({parent for parent in parents.values() if parent})]:
        draw(source, rng.choice(states))
    if nested:
        retry, clear = draw(states[2], states[1]), ring[0]
        give_up = replace(retry, guard=">=", output="give_up", target=states[0])
        drawn[retry.source, retry.event] = [replace(retry, guard="<", update="n++"), give_up]
        drawn[clear.source, clear.event] = [replace(clear, update="n = 0")]
    return Chart(parents, tuple(arrow for arrows in drawn.values() for arrow in arrows), 3)


def with_fault(chart: Chart, rng: random.Random) -> tuple[Chart, Arrow]:
    """Half of the faults are targets. The others are outputs, missing arrows, and the counter's."""
    counting = [arrow for arrow in chart.arrows if arrow.update]
    kind = rng.choice(["target"] * 4 + ["output", "missing"] + ["limit", "update"] * bool(counting))
    arrow = rng.choice(counting if kind == "update" else chart.arrows)
    if kind == "limit":
        guarded = [arrow for arrow in chart.arrows if arrow.guard] or [arrow]
        return replace(chart, limit=chart.limit + rng.choice((-1, 1))), guarded[0]
    wrong: list[Arrow] = {
        "target": [replace(arrow, target=rng.choice(list(chart.parents)))],
        "output": [replace(arrow, output=f"o{rng.randrange(5)}")],
        "missing": list[Arrow](),
        "update": [replace(arrow, update="")],
    }[kind]
    at = chart.arrows.index(arrow)
    return replace(chart, arrows=(*chart.arrows[:at], *wrong, *chart.arrows[at + 1 :])), arrow


def differ(chart: Chart, first: Chart, second: Chart) -> bool:
    """Whether a word that `chart` defines tells two systems apart."""
    start = (("s0", 0),) * 3
    seen, stack = {start}, [start]
    while stack:
        now, here, there = stack.pop()
        for event in EVENTS:
            if step := chart.step(now, event):
                one, other = first.answer(here, event), second.answer(there, event)
                if one[0] != other[0]:
                    return True
                if (after := (step[1], one[1], other[1])) not in seen:
                    seen.add(after)
                    stack.append(after)
    return False


def wrong_systems(
    chart: Chart, faults: int, rng: random.Random
) -> Iterator[tuple[Chart, set[tuple[str, str]]]]:
    """Each with the sources and events of its wrong arrows. Every fault makes a difference."""
    while True:
        system, places = chart, set()
        for _ in range(faults):
            changed, arrow = with_fault(system, rng)
            if differ(chart, system, changed) and differ(chart, chart, changed):
                system = changed
                places.add((arrow.source, arrow.event))
        if len(places) == faults:
            yield system, places


def random_walk(chart: Chart, lengths: list[int], rng: random.Random) -> Tests:
    tests = []
    for length in lengths:
        now, test = ("s0", 0), []
        for _ in range(length):
            test.append(rng.choice([event for event in EVENTS if chart.step(now, event)]))
            now = chart.answer(now, test[-1])[1]
        tests.append(test)
    return tests


def output_of(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return done.stdout


def suites(program: str, chart: Chart, file: Path, rng: random.Random) -> dict[str, Tests]:
    def written(*words: str) -> Tests:
        lines = output_of(program, *words, file, "--format", "jsonl").splitlines()
        return [json.loads(line)["inputs"] for line in lines]

    one_arrow = written("suite", "--claim", "one-arrow")
    peer = Path(__file__).parent / "peers" / "xstate_paths.cjs"
    return {
        "default": written("suite"),
        "`--claim one-arrow`": one_arrow,
        "random walk of that length": random_walk(chart, [len(test) for test in one_arrow], rng),
        "`--cover`": written("cover"),
        "XState's shortest paths": json.loads(output_of("node", peer, given=json.dumps(asdict(chart)))),
    }


def measure(program: str, size: int, nested: bool, charts: int, systems: int) -> None:
    rng = random.Random(size + nested)
    arrows = 0
    inputs: Counter[str] = Counter()
    found: Counter[tuple[str, int]] = Counter()
    located: Counter[int] = Counter()
    spent: Counter[int] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        file, system_file = Path(folder, "chart.mmd"), Path(folder, "system.dot")
        for _ in range(charts):
            chart = random_chart(rng, size, nested)
            file.write_text(chart.mermaid())
            arrows += len(chart.arrows)
            tests = suites(program, chart, file, rng)
            inputs.update({name: sum(map(len, suite)) for name, suite in tests.items()})
            for faults in (1, 2):
                for _, (system, places) in zip(
                    range(systems), wrong_systems(chart, faults, rng), strict=False
                ):
                    for name, suite in tests.items():
                        found[name, faults] += any(system.run(test) != chart.run(test) for test in suite)
                    system_file.write_text(system.dot())
                    said = json.loads(output_of(program, "test", file, "--against", system_file, "--json"))
                    located[faults] += {
                        (change["state"], change["input"]) for change in said["changes"]
                    } == places
                    spent[faults] += said["inputs"]
    total = charts * systems
    title = f"{'nested' if nested else 'flat'}, {size} states"
    for name, count in inputs.items():
        shares = " | ".join(f"{found[name, faults] / total:.0%}" for faults in (1, 2))
        more = [f"{located[faults] / total:.0%} ({spent[faults] / total:,.0f})" for faults in (1, 2)]
        print(
            f"| {title} | {name} | {count / arrows:.1f} | {shares} | {' | '.join(more) if title else '|'} |",
            flush=True,
        )
        title = ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/misstep")
    parser.add_argument("--charts", type=int, default=5, help="of each kind and size")
    parser.add_argument("--systems", type=int, default=10, help="for each chart and number of faults")
    parser.add_argument("--states", type=int, nargs="+", default=[10, 30])
    options = parser.parse_args()
    print("| Charts | Tests | Inputs an arrow | Found: one | two | Located (inputs): one | two |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for nested in (False, True):
        for size in options.states:
            measure(options.program, size, nested, options.charts, options.systems)


if __name__ == "__main__":
    main()
