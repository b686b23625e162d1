"""The answers, as typed views of the JSON that the command line prints."""

import json
from typing import Any, Literal, NamedTuple, TypeVar

from misstep._core import Model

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


_Record = TypeVar("_Record", Failure, Change, Edit)


def _record(kind: type[_Record], fields: dict[str, Any]) -> _Record:
    return kind(*(fields[name] for name in kind._fields))


class Result:
    """Prints as the command's report. `json` holds every field of its `--json`."""

    def __init__(self, answer: tuple[str, str]) -> None:
        self.json: dict[str, Any] = json.loads(answer[0])
        self._text = answer[1].rstrip("\n")

    def __repr__(self) -> str:
        return self._text


class Judgement(Result):
    """True only if the verdict is "pass", so that it can be asserted."""

    def __init__(self, answer: tuple[str, str]) -> None:
        super().__init__(answer)
        self.verdict: Verdict = self.json["verdict"]

    def __bool__(self) -> bool:
        return self.verdict == "pass"


class Tested(Judgement):
    """`changes` are a proved cause only if `optimal` holds."""

    def __init__(self, answer: tuple[str, str]) -> None:
        super().__init__(answer)
        self.claim: str = self.json["claim"]
        self.tests: int = self.json["tests"]
        self.inputs: int = self.json["inputs"]
        self.failure = _record(Failure, self.json["failure"]) if self.json["failure"] else None
        self.suspects = [_record(Change, change) for change in self.json["suspects"]]
        self.changes = [_record(Change, change) for change in self.json["changes"]]
        self.optimal: bool = self.json.get("optimal", False)


class Explained(Judgement):
    """`distance` is the sum over the cases, and is proved least if `optimal` holds."""

    def __init__(self, answer: tuple[str, str]) -> None:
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


class Learned(Result):
    """`model` is exact if the system has at most `exact_up_to` states; None proves nothing."""

    def __init__(self, answer: tuple[str, str], model: Model) -> None:
        super().__init__(answer)
        self.model = model
        self.exact_up_to: int | None = self.json["exact_up_to"]
        self.resets: int = self.json["resets"]
        self.inputs: int = self.json["inputs"]
