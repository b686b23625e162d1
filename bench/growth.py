#!/usr/bin/env python3
"""The processor time and peak memory of each command, at a usual input and at ten times that.

What `misstep --version` takes is subtracted. Where the answer itself grows, its growth stands beside them.
"""

import argparse
import json
import os
import random
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INPUTS = 5
EVENTS = ("open", "read", "write", "close")
RULE = "--regex '(open (read | write)* close)*'"
Table = list[list[tuple[int, int]]]


def machine(states: int) -> Table:
    """Random, and strongly connected by its first input."""
    rng = random.Random(states)
    return [
        [(rng.randrange(states) if i else (s + 1) % states, rng.randrange(5)) for i in range(INPUTS)]
        for s in range(states)
    ]


def mutant(states: int) -> Table:
    table = machine(states)
    target, output = table[states // 2][1]
    table[states // 2][1] = ((target + 1) % states, output)
    return table


def dot(table: Table) -> str:
    edges = (
        f's{s} -> s{t} [label="i{i} / o{o}"]\n' for s, row in enumerate(table) for i, (t, o) in enumerate(row)
    )
    return "digraph {\n__start -> s0\n" + "".join(edges) + "}\n"


def runs(count: int) -> str:
    table, rng, lines = mutant(50), random.Random(1), []
    for _ in range(count):
        state, inputs, outputs = 0, [], []
        for i in rng.choices(range(INPUTS), k=20):
            state, output = table[state][i]
            inputs.append(f"i{i}")
            outputs.append(f"o{output}")
        lines.append(json.dumps({"inputs": inputs, "outputs": outputs}) + "\n")
    return "".join(lines)


def cases(events: int) -> list[list[str]]:
    """Of ten events each; one in twenty has a random event."""
    rng = random.Random(1)
    traces = [["open", *rng.choices(EVENTS[1:3], k=8), "close"] for _ in range(events // 10)]
    for trace in traces[::20]:
        trace[rng.randrange(10)] = rng.choice(EVENTS)
    return traces


def table_log(events: int, row: str) -> str:
    return "".join(row % (case, event) for case, trace in enumerate(cases(events)) for event in trace)


def xes(events: int) -> str:
    event = '<event><string key="concept:name" value="%s"/></event>\n'
    traces = ("<trace>" + "".join(event % name for name in trace) + "</trace>" for trace in cases(events))
    return "<log>" + "".join(traces) + "</log>"


def formula(clauses: int) -> str:
    """Four clauses, far apart, have a third literal."""
    lines = (f"{v} -{v + 1} {'' if v % (clauses // 4) else '1 '}0\n" for v in range(1, clauses + 1))
    return f"p cnf {clauses + 1} {clauses}\n" + "".join(lines)


def ring(size: int, line: str) -> str:
    return "".join(line.format(s=s, t=(s + 1) % size, u=s * 7 % size) for s in range(size))


def shard(index: int, count: int) -> str:
    own = {"format": 1, "job": "", "system": "", "index": index, "count": count, "passed": True}
    counts = {"tests": 1, "inputs": 1, "passed": 1}
    return json.dumps(
        {"verdict": "inconclusive", "claim": "", **counts, "shard": {**own, "whole_claim": "", "text": ""}}
    )


FILES: dict[str, Callable[[int], str]] = {
    "model.dot": lambda n: dot(machine(n)),
    "mutant.dot": lambda n: dot(mutant(n)),
    "small.dot": lambda _: dot(machine(50)),
    "runs.jsonl": runs,
    "inputs.txt": lambda n: "i1\ni2\n" * (n // 2),
    "trace.txt": lambda n: "\n".join(" ".join(trace) for trace in cases(n)),
    "log.csv": lambda n: "case,event\n" + table_log(n, "%d,%s\n"),
    "log.jsonl": lambda n: table_log(n, '{"case": %d, "event": "%s"}\n'),
    "log.xes": xes,
    "log.strace": lambda n: 'openat(AT_FDCWD, "a", O_RDONLY) = 3\nclose(3) = 0\n' * (n // 2),
    "formula.cnf": formula,
    "four.sh": lambda _: """[ "$(grep -cE '^(-?[0-9]+ ){3}0' "$1")" = 4 ] && echo yes""",
    "ring.kiss2": lambda n: ring(n, "0 s{s} s{t} 0\n1 s{s} s{u} 1\n"),
    "ring.mmd": lambda n: "stateDiagram-v2\n[*] --> s0\n" + ring(n, "s{s} --> s{t}: a\ns{s} --> s{u}: b\n"),
    "ring.scxml": lambda n: (
        "<scxml>" + ring(n, '<state id="s{s}"><transition event="a" target="s{t}"/></state>\n') + "</scxml>"
    ),
    "ring.json": lambda n: (
        '{"models": [{"startElementId": "s0", "vertices": ['
        + ring(n, ',{{"id": "s{s}", "name": "v{s}"}}')[1:]
        + '], "edges": ['
        + ring(n, ',{{"id": "e{s}", "name": "e", "sourceVertexId": "s{s}", "targetVertexId": "s{t}"}}')[1:]
        + "]}]}"
    ),
}


@dataclass(frozen=True)
class Job:
    command: str
    size: int
    unit: str
    answer: str = ""  # the field of --json that says how large the answer is


JOBS = [
    Job("info model.dot", 10_000, "states"),
    Job("info ring.kiss2", 10_000, "states"),
    Job("info ring.mmd", 3_000, "states"),
    Job("info ring.scxml", 3_000, "states"),
    Job("info ring.json", 3_000, "states"),
    Job("convert model.dot --minimize -o out.dot", 10_000, "states"),
    Job("convert model.dot -o out.mmd", 10_000, "states"),
    Job("draw model.dot -o out.svg", 1_000, "states"),
    Job("serve small.dot <inputs.txt", 50_000, "inputs"),
    Job("diff model.dot model.dot", 10_000, "states"),
    Job("separate model.dot", 1_000, "states"),
    *(Job(f"identify model.dot --by {by}", 300, "states") for by in ("adaptive", "homing", "sync", "uio")),
    Job("suite model.dot --count", 100, "states", "inputs"),
    Job("suite model.dot --method wp --count", 1_000, "states", "inputs"),
    Job("suite model.dot --no-reset --count", 50, "states", "inputs"),
    Job("cover model.dot --count", 3_000, "states", "inputs"),
    Job("test model.dot --against model.dot", 100, "states", "inputs"),
    Job("test model.dot --against mutant.dot --report out.html", 100, "states", "inputs"),
    Job("merge shard-*.json", 300, "shards"),
    Job("game model.dot mutant.dot", 300, "states"),
    Job("repair small.dot runs.jsonl -o out.dot", 2_000, "runs"),
    *(
        Job(f"explain {RULE} {log}", 100_000, "events")
        for log in ("trace.txt", "log.csv", "log.jsonl", "log.xes", "log.csv --report out.html")
    ),
    Job("explain --regex '(openat close)*' log.strace", 50_000, "events"),
    Job("learn --against model.dot -o out.dot", 50, "states", "inputs"),
    Job("check --ltl 'G (i0 -> X true)' --against model.dot", 50, "states", "inputs"),
    Job("reduce formula.cnf -o out.cnf --grep yes -- sh four.sh {}", 10_000, "clauses", "runs"),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    out: str


def spend(command: str, folder: Path) -> Cost:
    """The quickest of up to five runs. GNU time gives the peak, as a child of ours would inherit our own."""
    costs: list[Cost] = []
    while len(costs) < 5 and sum(cost.seconds for cost in costs) < 0.5:
        line = f"exec env time -f %M -o peak {command} >out 2>errors"
        _, status, usage = os.wait4(subprocess.Popen(["sh", "-c", line], cwd=folder).pid, 0)
        if os.waitstatus_to_exitcode(status) > 1:
            raise SystemExit(f"{command}: {(folder / 'errors').read_text()}")
        peak = int((folder / "peak").read_text().split()[-1]) / 1024
        costs.append(Cost(usage.ru_utime + usage.ru_stime, peak, (folder / "out").read_text()))
    return min(costs, key=lambda cost: cost.seconds)


def measure(misstep: str, job: Job, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            if file in job.command:
                (folder / file).write_text(text(size))
        for index in range(1, size + 1) if job.unit == "shards" else ():
            (folder / f"shard-{index}.json").write_text(shard(index, size))
        idle = spend(f"{misstep} --version", folder)
        cost = spend(f"{misstep} {job.command.replace(' ', ' --json ', 1)}", folder)
    return Cost(max(cost.seconds - idle.seconds, 1e-3), max(cost.mebibytes - idle.mebibytes, 1), cost.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", default=[""], help="run the commands that start with these")
    parser.add_argument("--misstep", type=Path, default=ROOT / "build/misstep")
    arguments = parser.parse_args()
    misstep = shlex.quote(str(arguments.misstep.resolve()))
    print("| Command | Usual input | Time | Memory | At ten times: time | memory | answer |")
    print("|---" * 7 + "|")
    for job in JOBS:
        if not job.command.startswith(tuple(arguments.only)):
            continue
        usual, large = measure(misstep, job, job.size), measure(misstep, job, 10 * job.size)
        sizes = [json.loads(cost.out)[job.answer] for cost in (usual, large) if job.answer]
        cells = [
            f"`{job.command.replace(RULE, 'RULE')}`",
            f"{job.size:,} {job.unit}",
            f"{1000 * usual.seconds:,.0f} ms",
            f"{usual.mebibytes:.0f} MiB",
            f"{large.seconds / usual.seconds:.1f}×",
            f"{large.mebibytes / usual.mebibytes:.1f}×",
            f"{sizes[1] / sizes[0]:.1f}× the {job.answer}" if sizes else "",
        ]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
