"""The answers, as typed views of the JSON that the command line prints."""

import json
import os
from typing import Any, Literal, NamedTuple, TypeVar

from misstep._core import Model
from misstep.call import Answer, as_keywords

Verdict = Literal["pass", "fail", "inconclusive"]
Op = Literal["insert", "delete", "substitute"]


class Failure(NamedTuple):
    """A run whose last output is not the model's."""

    inputs: list[str]
    expected: list[str]
    observed: list[str]


class Change(NamedTuple):
    """What the transition from `state` on `input` must do instead, to be as the system is."""

    state: str
    input: str
    output: str
    to: str


class Difference(NamedTuple):
    """After steps on which all agree, `input` gets `outputs`: one for each side. `witness` ends in it."""

    input: str
    outputs: list[str | None]
    witness: list[str]


class Run(NamedTuple):
    inputs: list[str]
    outputs: list[str]


class Edit(NamedTuple):
    """`at` counts a case's events from 0, and an insertion goes before it."""

    op: Op
    at: int
    event: str


class Explanation(NamedTuple):
    cost: int
    edits: list[Edit]


class Case(NamedTuple):
    """`distance` is None where no edit can help, or none was found in time."""

    distance: int | None
    optimal: bool
    explanations: list[Explanation]


class Violation(NamedTuple):
    """What `follow` reports. `event` is the latest of the case, and `line` its line in the log."""

    case: str
    line: int
    violation: Literal["unexpected", "unfinished", "expired"]
    event: str
    expected: list[str]
    could_end: bool


_Record = TypeVar("_Record", Failure, Change, Difference, Edit)


def _record(kind: type[_Record], fields: dict[str, Any]) -> _Record:
    return kind(*(fields[name] for name in kind._fields))


class Result:
    """Prints as the command's report. `json` holds every field of its `--json`, and `notes` its remarks.

    It is true only if the command's exit status is 0, so that it can be asserted.
    """

    def __init__(self, answer: Answer) -> None:
        self._status = answer.status
        self.json: dict[str, Any] = json.loads(answer.printed) if answer.printed else {}
        self.notes = answer.notes
        self._text = as_keywords((answer.text or answer.printed).rstrip("\n"))

    def __bool__(self) -> bool:
        return self._status == 0

    def __str__(self) -> str:
        return "\n".join([*self.notes, self._text])

    def __repr__(self) -> str:
        """The gist on one line, which is what pytest shows of a failed `assert`."""
        return _shortened(self._gist(), _PYTEST_WIDTH)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    def _gist(self) -> str:
        return " ".join(self._text.split())


_PYTEST_WIDTH = 240


def _shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


class Judgement(Result):
    """True only if the verdict is "pass", so that it can be asserted."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.verdict: Verdict = self.json["verdict"]

    def __bool__(self) -> bool:
        return self.verdict == "pass"


class Tested(Judgement):
    """`changes` are a proved cause only if `optimal` holds."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.claim: str = self.json["claim"]
        self.tests: int = self.json["tests"]
        self.inputs: int = self.json["inputs"]
        self.failure = _record(Failure, self.json["failure"]) if self.json["failure"] else None
        self.suspects = [_record(Change, change) for change in self.json["suspects"]]
        self.changes = [_record(Change, change) for change in self.json["changes"]]
        self.optimal: bool = self.json.get("optimal", False)
        self.differences = [_record(Difference, each) for each in self.json.get("differences", [])]

    def _gist(self) -> str:
        if self.verdict != "fail" or self.failure is None:
            return super()._gist()
        inputs, expected, observed = self.failure
        run = ", ".join(inputs if len(inputs) <= 8 else ["…", *inputs[-7:]])
        gist = f"FAIL: {run} gives {observed[-1]!r}, not {expected[-1]!r}."
        if blamed := self.json["changes"] or self.json["suspects"]:
            first, others = blamed[0], len(self.changes) - 1
            place = f"{os.path.basename(first['file'])}:{first['line']}"
            gist += f" {'CAUSE' if self.optimal else 'SUSPECT'} {place} {first['text']}"
            return gist + (f", and {others} more" if others > 0 else "")
        return f"{gist} Ways in which it differs: {len(self.differences)}"


class Checked(Judgement):
    """`failure` has the `inputs` that break the property, and what was `observed`."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.failure: dict[str, Any] | None = self.json["failure"]


class Compared(Result):
    """True only if the other models conform to the first."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.verdict: Literal["same", "conforms", "undecided", "different"] = self.json["verdict"]
        self.differences = [_record(Difference, each) for each in self.json["differences"]]
        self._text = "\n".join(
            [self._text, *(f"{each.witness} gives {each.outputs}" for each in self.differences)]
        )


class Covered(Result):
    """True only if `runs` cover everything. They are proved the fewest if `optimal` holds."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.runs = [Run(run["inputs"], run.get("outputs", [])) for run in self.json.get("runs", [])]
        self.optimal: bool = self.json["optimal"]


class Explained(Judgement):
    """`distance` is the sum over the cases, and is proved least if `optimal` holds."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.distance: int | None = self.json["distance"]
        self.optimal: bool = self.json["optimal"]
        self.fitness: float = self.json["fitness"]
        self.cases = [
            Case(case["distance"], case["optimal"], [_explanation(each) for each in case["explanations"]])
            for case in self.json["cases"]
        ]


def _explanation(fields: dict[str, Any]) -> Explanation:
    return Explanation(fields["cost"], [_record(Edit, edit) for edit in fields["edits"]])


class Followed(Result):
    """True only if the log had events, all were read, and none was a violation."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.notes = answer.notes[:-1]  # the last has the totals, as the report does
        self.verdict: Verdict = "pass" if self else "fail" if answer.status == 1 else "inconclusive"


class Learned(Result):
    """`model` is exact if the system has at most `exact_up_to` states; None proves nothing."""

    def __init__(self, answer: Answer, model: Model) -> None:
        super().__init__(answer)
        self.model = model
        self.exact_up_to: int | None = self.json["exact_up_to"]
        self.resets: int = self.json["resets"]
        self.inputs: int = self.json["inputs"]


class Discovered(Result):
    """`model` is a guess, which `fitting` of the `cases` fit."""

    def __init__(self, answer: Answer, model: Model) -> None:
        super().__init__(answer)
        self.model = model
        self.cases: int = self.json["cases"]
        self.fitting: int = self.json["fitting"]
