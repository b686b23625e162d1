#!/usr/bin/python3
"""Sets `misstep discover` beside passive learners, by accuracy on held-back cases, size and CPU time.

Seven tenths of each log give a model. It should take the other cases, and refuse them after one random edit,
unless the log holds the result. For a MODEL.dot, random runs give a Mealy machine, which should predict
other runs. A peer is left out unless it is importable (aalpy, pm4py) or named (--flexfringe).
"""

import argparse
import gzip
import importlib.util
import json
import multiprocessing
import os
import random
import re
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

Case = tuple[str, ...]
Run = list[tuple[str, str]]
Acceptor = tuple[int, Callable[[Case], bool]]
Machine = dict[tuple[str, str], tuple[str, str]]  # from a state and an input to an output and a state
EDGE = re.compile(r'(\w+) -> (\w+) \[label="([^"]*)"')


def cpu() -> float:
    own, children = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    return own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime


def read_xes(path: Path) -> list[Case]:
    """With events named e0, e1 and so on, which every peer can read."""
    text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
    names: dict[str, str] = {}
    return [
        tuple(
            names.setdefault(re.findall(r'key="concept:name" value="([^"]*)"', event)[0], f"e{len(names)}")
            for event in case.split("<event")[1:]
        )
        for case in text.split("<trace")[1:]
    ]


def read_mealy(text: str) -> Machine:
    edges = ((source, target, *label.split(" / ", 1)) for source, target, label in EDGE.findall(text))
    return {(source, given): (output, target) for source, target, given, output in edges}


def follow(moves: dict[tuple[str, str], str], start: str, ends: Iterable[str]) -> Callable[[Case], bool]:
    accepting = set(ends)

    def takes(case: Case) -> bool:
        state = start
        for event in case:
            state = moves.get((state, event), "")
        return state in accepting

    return takes


def run_discover(program: str, name: str, text: str) -> str:
    Path(name).write_text(text)
    return subprocess.run([program, "discover", name], capture_output=True, text=True, check=True).stdout


def by_misstep(program: str, cases: list[Case]) -> Acceptor:
    rows = "".join(f"{number},{event}\n" for number, case in enumerate(cases) for event in case)
    text = run_discover(program, "log.csv", "case,event\n" + rows)
    moves = {(source, event): target for source, target, event in EDGE.findall(text)}
    return len({"s0", *moves.values()}), follow(moves, "s0", re.findall(r"(\w+) \[shape=doublec", text))


def by_alergia(cases: list[Case]) -> Acceptor:
    from aalpy.learning_algs import run_Alergia

    chain = run_Alergia([["start", *case, "end"] for case in cases], "mc")
    moves = {
        (state.state_id, to.output): to.state_id for state in chain.states for to, _ in state.transitions
    }
    ends = [state for state, event in moves if event == "end"]
    return sum(s.output != "end" for s in chain.states), follow(moves, chain.initial_state.state_id, ends)


def by_flexfringe(program: str, cases: list[Case]) -> Acceptor:
    lines = "".join(f"1 {len(case)} {' '.join(case)}\n" for case in cases)
    Path("log.dat").write_text(f"{len(cases)} {len({event for case in cases for event in case})}\n{lines}")
    settings = "heuristic-name = aic\ndata-name = aic_data\nstate_count = 0\nsymbol_count = 0\nsinkson = 0\n"
    Path("aic.ini").write_text(f"[default]\n{settings}largestblue = 1\ncorrection = 0\nfinalprob = 1\n")
    subprocess.run([program, "--ini", "aic.ini", "log.dat"], capture_output=True, check=True)
    graph = json.loads(Path("log.dat.ff.final.json").read_text())
    moves = {(str(edge["source"]), edge["name"]): str(edge["target"]) for edge in graph["edges"]}
    ends = [str(node["id"]) for node in graph["nodes"] if node["data"]["total_final"] > 0]
    return len(graph["nodes"]), follow(moves, str(graph["nodes"][0]["id"]), ends)


def by_inductive_miner(noise: float, cases: list[Case]) -> Acceptor:
    """Its size is that of the net: places and transitions."""
    import pm4py
    from pm4py.objects.log.obj import Event, EventLog, Trace

    log = EventLog([Trace([Event({"concept:name": event}) for event in case]) for case in cases])
    net, start, end = pm4py.discover_petri_net_inductive(log, noise_threshold=noise)
    rules = [
        (t.label, frozenset(arc.source for arc in t.in_arcs), frozenset(arc.target for arc in t.out_arcs))
        for t in net.transitions
    ]
    Markings = frozenset[frozenset[Any]]  # such nets never have two tokens on a place

    @cache
    def fire(marking: frozenset[Any], label: str | None) -> Markings:
        return frozenset(
            marking - taken | put for name, taken, put in rules if name == label and taken <= marking
        )

    def settle(markings: Iterable[frozenset[Any]]) -> Markings:
        reached, new = set[frozenset[Any]](), set(markings)
        while new:
            reached |= new
            new = {after for marking in new for after in fire(marking, None)} - reached
        return frozenset(reached)

    @cache
    def step(markings: Markings, event: str) -> Markings:
        return settle(after for marking in markings for after in fire(marking, event))

    def takes(case: Case) -> bool:
        markings = first
        for event in case:
            markings = step(markings, event)
        return frozenset(end) in markings

    first = settle([frozenset(start)])
    return len(net.places) + len(net.transitions), takes


def runs_by_misstep(program: str, runs: list[Run]) -> Machine:
    lines = (json.dumps({"inputs": [i for i, _ in run], "outputs": [o for _, o in run]}) for run in runs)
    return read_mealy(run_discover(program, "runs.jsonl", "\n".join(lines)))


def runs_by_aalpy(learner: str, runs: list[Run]) -> Machine:
    import aalpy.learning_algs

    data = [(tuple(i for i, _ in run[: at + 1]), run[at][1]) for run in runs for at in range(len(run))]
    machine = getattr(aalpy.learning_algs, learner)(data, "mealy", print_info=False)
    name = {state: f"q{state.state_id}" for state in machine.states} | {machine.initial_state: "s0"}
    return {
        (name[s], i): (s.output_fun[i], name[to]) for s in machine.states for i, to in s.transitions.items()
    }


def judge_cases(log: list[Case], learn: Callable[[list[Case]], Acceptor]) -> str:
    rng, known, events = random.Random(1), {(), *log}, sorted({event for case in log for event in case})
    log = rng.sample(log, len(log))
    good, bad = log[len(log) * 7 // 10 :], []
    for case in good:
        at, (cut, new) = rng.randrange(len(case)), rng.choice([(1, 0), (0, 1), (1, 1)])
        if (edited := (*case[:at], *rng.choices(events, k=new), *case[at + cut :])) not in known:
            bad.append(edited)
    start = cpu()
    size, takes = learn(log[: len(log) * 7 // 10])
    seconds = cpu() - start
    accuracy = (sum(map(takes, good)) / len(good) + 1 - sum(map(takes, bad)) / len(bad)) / 2
    return f"{accuracy:.3f}, {size}, {seconds:.1f} s"


def judge_runs(model: Machine, initial: str, noise: float, learn: Callable[[list[Run]], Machine]) -> str:
    rng, inputs, outputs = (
        random.Random(1),
        sorted({i for _, i in model}),
        sorted({o for o, _ in model.values()}),
    )

    def play(machine: Machine, state: str, word: list[str]) -> Run:
        run = []
        for given in word:
            output, state = machine.get((state, given), ("", ""))
            run.append((given, output))
        return run

    words = [rng.choices(inputs, k=15) for _ in range(1500)]
    runs = [play(model, initial, word) for word in words]
    noisy = [[(i, rng.choice(outputs) if rng.random() < noise else o) for i, o in run] for run in runs[:1000]]
    start = cpu()
    found = learn(noisy)
    seconds = cpu() - start
    right = sum(play(found, "s0", word) == run for word, run in zip(words[1000:], runs[1000:], strict=True))
    return f"{right / 500:.3f}, {len({state for state, _ in found})}, {seconds:.1f} s"


def in_child(job: Callable[[], str], seconds: int) -> str:
    """What `job` says, in a scratch folder and within so much CPU time."""
    reader, writer = multiprocessing.Pipe(duplex=False)

    def work(folder: str) -> None:
        os.chdir(folder)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        try:
            writer.send(job())
        except (subprocess.CalledProcessError, AttributeError, AssertionError, ValueError):
            writer.send("no model")

    with tempfile.TemporaryDirectory() as folder:
        child = multiprocessing.get_context("fork").Process(target=work, args=(folder,))
        child.start()
        child.join()
    return str(reader.recv()) if reader.poll() else f"over {seconds} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="LOG.xes[.gz]|MODEL.dot")
    parser.add_argument("--misstep", default="build/misstep", type=lambda path: os.path.abspath(path))
    parser.add_argument("--flexfringe", type=lambda path: os.path.abspath(path))
    parser.add_argument(
        "--seconds", type=int, default=60, help="of CPU for each tool and file, judging included"
    )
    given = parser.parse_args()
    for_cases: dict[str, Callable[[list[Case]], Acceptor]] = {"misstep": partial(by_misstep, given.misstep)}
    for_runs: dict[str, Callable[[list[Run]], Machine]] = {"misstep": partial(runs_by_misstep, given.misstep)}
    if importlib.util.find_spec("aalpy"):
        importlib.import_module("aalpy.learning_algs")  # now, so that it is not timed
        for_cases["AALpy Alergia"] = by_alergia
        for_runs |= {f"AALpy {name}": partial(runs_by_aalpy, f"run_{name}") for name in ("RPNI", "EDSM")}
    if importlib.util.find_spec("pm4py"):
        importlib.import_module("pm4py")
        for_cases |= {f"pm4py, noise {noise}": partial(by_inductive_miner, noise) for noise in (0.0, 0.2)}
    if given.flexfringe:
        for_cases["FlexFringe AIC"] = partial(by_flexfringe, given.flexfringe)

    def row(name: str, jobs: dict[str, Callable[[], str]]) -> None:
        print(
            name,
            *(f"{tool}: {in_child(job, given.seconds)}" for tool, job in jobs.items()),
            sep=" | ",
            flush=True,
        )

    for path in given.files:
        if path.suffix != ".dot":
            log = [case for case in read_xes(path) if case]
            name = f"{path.name}, {len(log)} cases"
            row(name, {tool: partial(judge_cases, log, learn) for tool, learn in for_cases.items()})
            continue
        text = subprocess.run(
            [given.misstep, "convert", path], capture_output=True, text=True, check=True
        ).stdout
        model, initial = read_mealy(text), re.findall(r"__start0* -> (\w+)", text)[0]
        for noise in (0, 0.01):
            name = f"{path.name}, {len({state for state, _ in model})} states, noise {noise}"
            row(
                name,
                {tool: partial(judge_runs, model, initial, noise, learn) for tool, learn in for_runs.items()},
            )


if __name__ == "__main__":
    main()
