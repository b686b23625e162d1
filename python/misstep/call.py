"""One call of a command of the program, in this process."""

import inspect
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, cast, runtime_checkable

from misstep import _core
from misstep._core import Log, Model, NoVerdict, Specification, UsageError


@runtime_checkable
class System(Protocol):
    """An object to drive. An output counts by its `str`."""

    def reset(self) -> object: ...
    def step(self, name: str, /) -> object: ...


Path = str | os.PathLike[str]
#: An object, several copies of one, or the words of a command. None leaves it to `adapter` or `tcp`.
Systems = System | Sequence[System] | Sequence[Path] | None
Value = Path | float | Model | Specification | Log
Option = Value | bool | Iterable[Value] | Mapping[str, int] | None


class Answer(NamedTuple):
    status: int
    printed: str
    text: str
    notes: list[str]


def as_keywords(text: str) -> str:
    """Spell the flags that a message names as keywords. What stands in double quotes is the user's."""
    short = {"-o": "output", "-j": "jobs"}
    return re.sub(
        r'"[^"\n]*"|(?<![\w-])(--[a-z]+(?:-[a-z]+)*|-[oj])(?![\w-])',
        lambda found: f"`{short.get(found[1], found[1][2:].replace('-', '_'))}`" if found[1] else found[0],
        text,
    )


def call(
    command: str,
    arguments: Sequence[Value],
    options: Mapping[str, Option],
    system: Systems = None,
    listener: Callable[[str], object] | None = None,
) -> Answer:
    """`listener` gets each text as it is printed, in place of the answer."""
    held: dict[str, Model | Specification | Log] = {}

    def word(value: Value) -> bytes:
        if isinstance(value, Model | Specification | Log):
            name = (
                value.file if isinstance(value, Model) and value.file else f"<{type(value).__name__.lower()}>"
            )
            while held.setdefault(name, value) is not value:
                name += "'"
            return name.encode()
        return os.fsencode(value if isinstance(value, os.PathLike) else str(value))

    settings = {"": [word(argument) for argument in arguments]}
    for keyword, value in options.items():
        if value is None or value is False or value == math.inf:
            continue
        if isinstance(value, Mapping):
            words = [word(f"{key}={each}") for key, each in value.items()]
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words = [word(each) for each in value]
        else:
            words = [] if value is True else [word(value)]
        if words or value is True:
            settings[keyword.rstrip("_")] = words  # `from` is written `from_`
    tail, objects = _split(system)
    try:
        status, printed, text, notes = _core.run(command, settings, tail, held, objects, listener)
    except (UsageError, NoVerdict) as error:
        error.args = (as_keywords(str(error)),)
        raise
    return Answer(status, printed, text, [as_keywords(note) for note in notes])


def _split(system: Systems) -> tuple[list[bytes], list[System]]:
    """The words of a command, or the objects."""
    if isinstance(system, str | os.PathLike):
        raise TypeError(
            f"{system!r} is one string; give a command as a list of words, or an adapter as adapter="
        )
    parts: list[System | Path] = [system] if isinstance(system, System) else [*(system or ())]
    objects = [part for part in parts if isinstance(part, System)]
    words = [cast(Path, part) for part in parts if not isinstance(part, System)]
    for each in objects:
        if inspect.iscoroutinefunction(each.reset) or inspect.iscoroutinefunction(each.step):
            raise TypeError(
                "reset and step may not be async; have them call an event loop's run_until_complete"
            )
    if len({id(each) for each in objects}) < len(objects):
        raise UsageError("copies of a system must be different objects")
    return [os.fsencode(part) for part in words], objects
