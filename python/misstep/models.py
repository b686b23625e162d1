"""Reading models. Each keeps the text that it was read from, which is what a pickle holds."""

import copyreg
import os
import warnings
from collections.abc import Mapping

from misstep import _core
from misstep._core import Model


def load(path: str | os.PathLike[str], *, constants: Mapping[str, int] | None = None) -> Model:
    """Read a model in any format that the command line reads. `constants` are a chart's named ones."""
    name = os.fsencode(path)
    file = _core.model_path(name)
    if os.path.isdir(file):
        return _with_warnings(read_folder(os.path.abspath(file)))
    line = int(name[len(file) + 1 :] or 0)
    return _with_warnings(parse(_core.model_text(file), file, _spelled(constants), line))


def loads(text: str, *, constants: Mapping[str, int] | None = None) -> Model:
    """Read a model from its text."""
    return _with_warnings(parse(text.encode(), b"<text>", _spelled(constants), 0))


# Pickles name these two functions, so their names and parameters stay as they are.
def parse(text: bytes, file: bytes, constants: list[str], line: int) -> Model:
    model = _core.parse_model(text, file, constants, line)
    model._source = parse, (text, file, constants, line)
    return model


def read_folder(path: bytes) -> Model:
    model = _core.read_model(path, [])
    model._source = read_folder, (path,)
    return model


def _spelled(constants: Mapping[str, int] | None) -> list[str]:
    return [f"{name}={value}" for name, value in (constants or {}).items()]


def _with_warnings(model: Model) -> Model:
    for note in model.notes:
        warnings.warn(note, stacklevel=3)
    return model


copyreg.pickle(Model, lambda model: model._source)  # type: ignore[arg-type,return-value]
