"""Test a system against a state machine, learn one from it, or explain a log by its cheapest edits.

Each function runs the command of its name. Its keywords are that command's options: `extra_states=2` is
`--extra-states 2`, True sets a flag, and a list repeats an option.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterable
from typing import Literal, cast, overload

from misstep import _core
from misstep._core import Model, NoVerdict, Specification, UsageError, ltl, regex
from misstep.call import Answer, Option, Path, System, Systems, Value, call
from misstep.models import load, loads, parse
from misstep.results import (
    Case,
    Change,
    Checked,
    Compared,
    Covered,
    Difference,
    Discovered,
    Edit,
    Explained,
    Explanation,
    Failure,
    Followed,
    Learned,
    Result,
    Run,
    Tested,
    Violation,
)

__version__ = _core.version
__all__ = [
    "Case",
    "Change",
    "Checked",
    "Compared",
    "Covered",
    "Difference",
    "Discovered",
    "Edit",
    "Explained",
    "Explanation",
    "Failure",
    "Followed",
    "Learned",
    "Model",
    "NoVerdict",
    "Result",
    "Run",
    "Specification",
    "System",
    "Tested",
    "UsageError",
    "Violation",
    "check",
    "cover",
    "diff",
    "discover",
    "explain",
    "follow",
    "game",
    "identify",
    "info",
    "learn",
    "load",
    "loads",
    "ltl",
    "reduce",
    "regex",
    "repair",
    "separate",
    "suite",
    "test",
]

#: Lists of event names, one such list, or the path of a log.
Cases = Iterable[Iterable[str]] | Iterable[str] | os.PathLike[str]


def test(model: Model | Path, system: Systems = None, **options: Option) -> Tested:
    """Test `system` against `model`. A failure is shrunk, and its cause looked for."""
    return Tested(call("test", [model], options, system))


def learn(system: Systems = None, inputs: Iterable[str] | None = None, **options: Option) -> Learned:
    """Learn a Mealy machine of `system`. Raises `NoVerdict` if the system is flaky."""
    answer = call("learn", [], _with_inputs(options, inputs), system)
    fields = json.loads(answer.printed)
    if "flaky" in fields or not (fields.get("dot") or fields.get("file")):
        raise NoVerdict(answer.text.rstrip("\n"))
    return Learned(answer, _model_of(answer, fields.get("file")))


def check(
    specification: Specification | Model | Path,
    system: Systems = None,
    inputs: Iterable[str] | None = None,
    **options: Option,
) -> Checked:
    """Check that a property holds of `system`, without a model of it."""
    return Checked(call("check", [_specified(specification)], _with_inputs(options, inputs), system))


def explain(specification: Specification | Model | Path, cases: Cases, **options: Option) -> Explained:
    """Find the cheapest edits that make each case conform.

    The specification is a model, `regex(…)`, `ltl(…)` or the path of a file.
    """
    if options.get("follow"):
        raise UsageError("to watch a log, call misstep.follow")
    return Explained(call("explain", [_specified(specification), _log(cases)], options))


def follow(
    specification: Specification | Model | Path,
    log: Path,
    report: Callable[[Violation], object],
    **options: Option,
) -> Followed:
    """Watch a pipe or a growing file, and call `report` with each violation as soon as it is certain.

    It ends when the pipe is closed, at `time_limit`, or when `report` raises.
    """

    def listener(line: str) -> object:
        return report(Violation(**json.loads(line)))

    return Followed(
        call("explain", [_specified(specification), log], {**options, "follow": True}, listener=listener)
    )


def discover(cases: Cases, **options: Option) -> Discovered:
    """Guess a model from cases of events, or from a file of recorded runs."""
    answer = call("discover", [_log(cases)], options)
    return Discovered(answer, _model_of(answer, cast(Path | None, options.get("output"))))


def diff(first: Model | Path, *others: Model | Path, **options: Option) -> Compared:
    """List every way in which the runs of models first depart."""
    return Compared(call("diff", [first, *others], options))


def cover(model: Model | Path, **options: Option) -> Covered:
    """Find the fewest, shortest tests that cover `model`."""
    return Covered(call("cover", [model], options))


@overload
def suite(model: Model | Path, *, output: Path, **options: Option) -> Result: ...  # type: ignore[misc]
@overload
def suite(model: Model | Path, *, count: Literal[True], **options: Option) -> Result: ...  # type: ignore[misc]
@overload
def suite(model: Model | Path, *, verify: Path, **options: Option) -> Result: ...  # type: ignore[misc]
@overload
def suite(model: Model | Path, **options: Option) -> list[Run]: ...
def suite(model: Model | Path, **options: Option) -> list[Run] | Result:
    """The tests that `test` would run, each with the outputs that it expects.

    With `output` it writes them, as code too, and with `count` or `verify` it gives that answer.
    """
    if any(options.get(keyword) for keyword in ("output", "count", "verify")):
        return Result(call("suite", [model], options))
    if options.get("format"):
        raise UsageError("`format` needs `output`, the file to write")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "tests.jsonl")
        call("suite", [model], {**options, "output": path})
        with open(path, encoding="utf-8") as lines:
            return [Run(test["inputs"], test["outputs"]) for test in map(json.loads, lines)]


def repair(model: Model | Path, runs: Path, **options: Option) -> Result:
    """Find the fewest changes that make `model` give the recorded runs of a file."""
    return Result(call("repair", [model, runs], options))


def identify(model: Model | Path, **options: Option) -> Result:
    """Find inputs that reveal, confirm or force the state of `model`."""
    return Result(call("identify", [model], options))


def separate(model: Model | Path, *states: str, **options: Option) -> Result:
    """Find a shortest input that tells two states apart, or words that tell all apart."""
    return Result(call("separate", [model, *states], options))


def info(model: Model | Path, **options: Option) -> Result:
    """Describe a model, and what in it would surprise a tester."""
    return Result(call("info", [model], options))


def game(model: Model | Path, suspect: Model | Path, box: Systems = None, **options: Option) -> Result:
    """Decide whether a tester can force `suspect` to show a fault, and play that on `box` if there is one."""
    return Result(call("game", [model, suspect], options, box))


def reduce(path: Path, command: Iterable[Path] = (), *, output: Path, **options: Option) -> Result:
    """Shrink a file on which `command` fails. `{}` among its words stands for the file."""
    return Result(call("reduce", [path], {**options, "output": output}, _listed(command)))


def _listed(items: Iterable[Path]) -> list[str]:
    if isinstance(items, str):
        raise TypeError(f"{items!r} is one string; give a list")
    return [os.fspath(item) for item in items]


def _with_inputs(options: dict[str, Option], inputs: Iterable[str] | None) -> dict[str, Option]:
    return options if inputs is None else {**options, "inputs_from": _core.alphabet(_listed(inputs))}


def _specified(specification: Specification | Model | Path) -> Value:
    return Specification(specification) if isinstance(specification, Model) else specification


def _log(cases: Cases) -> Value:
    if isinstance(cases, os.PathLike):
        return cases
    if isinstance(cases, str):
        raise TypeError(f"{cases!r} is one string; give a list of names, or a pathlib.Path")
    items = list(cases)
    if not items:
        raise UsageError("the log is empty; write [[]] for one case without events")
    return _core.Log(
        [cast(list[str], items)] if isinstance(items[0], str) else [_listed(case) for case in items]
    )


def _model_of(answer: Answer, file: Path | None) -> Model:
    fields = json.loads(answer.printed)
    return load(file) if file else parse((fields.get("dot") or fields["model"]).encode(), b"<text>", [], 0)
