"""Test an object against a state machine, learn one from it, or explain a log by its cheapest edits."""

import inspect
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Literal, Protocol, cast

from misstep import _core
from misstep._core import Model, NoVerdict, Specification, UsageError, ltl, regex
from misstep.results import Case, Change, Edit, Explained, Explanation, Failure, Learned, Op, Tested

__version__ = _core.version
__all__ = [
    "Case",
    "Change",
    "Edit",
    "Explained",
    "Explanation",
    "Failure",
    "Learned",
    "Model",
    "NoVerdict",
    "Specification",
    "System",
    "Tested",
    "UsageError",
    "explain",
    "learn",
    "load",
    "loads",
    "ltl",
    "regex",
    "test",
]


class System(Protocol):
    """What `test` and `learn` drive. An output counts by its `str`."""

    def reset(self) -> object: ...
    def step(self, name: str, /) -> object: ...


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model in any format that the command line reads."""
    return _with_warnings(_core.read_model(os.fsencode(path)))


def loads(text: str) -> Model:
    """Read a model from its text."""
    return _with_warnings(_core.parse_model(text))


def test(
    model: Model,
    system: System,
    *,
    extra_states: int = 1,
    reset_cost: float = 1,
    seed: int = 1,
    time_limit: float = math.inf,
) -> Tested:
    """Run a complete suite on `system`. A failure is shrunk, and its cause looked for."""
    return Tested(_core.test(model, _synchronous(system), extra_states, reset_cost, seed, time_limit))


def learn(
    system: System,
    inputs: Iterable[str],
    *,
    max_states: int | None = None,
    seed: int = 1,
    time_limit: float = math.inf,
) -> Learned:
    """Learn a Mealy machine of `system`. Raises `NoVerdict` if the system is flaky."""
    answer, model = _core.learn(_synchronous(system), _names(inputs), max_states, seed, time_limit)
    if model is None:
        raise NoVerdict(answer[1].rstrip("\n"))
    return Learned(answer, model)


def explain(
    specification: Specification | Model | str | os.PathLike[str],
    cases: Iterable[Iterable[str]] | Iterable[str],
    *,
    ops: Iterable[Op] = ("insert", "delete", "substitute"),
    cost: Mapping[Op, int] | None = None,
    match: Literal["inputs", "outputs", "both"] | None = None,
    prefix: bool = False,
    ignore_unknown: bool = False,
    top: int = 1,
    time_limit: float = math.inf,
) -> Explained:
    """Find the cheapest edits that make each case conform. A list of names is one case.

    The specification is a model, `regex(…)`, `ltl(…)` or the path of a file.
    """
    if isinstance(specification, Model):
        specification = Specification(specification)
    elif not isinstance(specification, Specification):
        specification = _core.read_specification(os.fsencode(specification))
    if match is not None and match not in _core.Match.__members__:
        raise UsageError(f"match is {match!r}; write 'inputs', 'outputs' or 'both'")
    items = _names(cast(Iterable[str], cases))
    if not items:
        raise UsageError("the log is empty; write [[]] for one case without events")
    answer = _core.explain(
        specification,
        [items] if isinstance(items[0], str) else [_names(case) for case in items],
        ",".join(_names(ops)),
        [f"{op}={price}" for op, price in (cost or {}).items()],
        None if match is None else _core.Match.__members__[match],
        prefix,
        ignore_unknown,
        top,
        time_limit,
    )
    return Explained(answer)


def _names(names: Iterable[str]) -> list[str]:
    if isinstance(names, str):
        raise TypeError(f"{names!r} is one string; give a list of names")
    return list(names)


def _synchronous(system: System) -> System:
    if inspect.iscoroutinefunction(system.reset) or inspect.iscoroutinefunction(system.step):
        raise TypeError("reset and step may not be async; have them call an event loop's run_until_complete")
    return system


def _with_warnings(model: Model) -> Model:
    for note in model.notes:
        warnings.warn(note, stacklevel=3)
    return model
