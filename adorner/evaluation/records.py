"""What an evaluation finds. Every share is a percentage."""

from dataclasses import asdict, dataclass, field
from typing import Any

FORMAT = 1
MEASURES = {"pos": "Tag", "broad": "Broad class", "lemma": "Lemma", "reg": "Standard spelling"}
GROUPS = ("all", "known", "unknown")


@dataclass(frozen=True)
class Score:
    """With its 95% interval."""

    percent: float
    low: float
    high: float
    right: int
    cases: int


@dataclass(frozen=True)
class Confusion:
    reference: str
    output: str
    count: int
    examples: list[str]
    """In context, with the word in square brackets."""


@dataclass(frozen=True)
class Share:
    """A row of the bag of tags: how far counting a class in the output would mislead."""

    name: str
    reference: float
    output: float
    difference: float
    relative_error: float | None
    """None for a class that the reference lacks."""


@dataclass(frozen=True)
class Evaluation:
    subject: str
    """What was tested on what."""
    tagset: str
    tokens: int
    scores: dict[str, dict[str, Score]]
    """By measure and group, for as much as the reference has labels for."""
    sentences: Score | None
    """The F1 of sentence ends inside blocks."""
    confusions: list[Confusion]
    matrix: dict[str, dict[str, int]]
    """By the reference's tag, commonest first, and then the model's."""
    bag_of_tags: list[Share]
    taggers: dict[str, dict[str, Score]] = field(default_factory=dict)
    """Tag accuracy by tagger and group."""
    parts: dict[str, dict[str, Score]] = field(default_factory=dict)
    """By fold, folder or file left out, and measure."""
    curve: dict[int, dict[str, Score]] = field(default_factory=dict)
    """By the number of tokens trained on, and measure."""
    notes: list[str] = field(default_factory=list)

    @property
    def unknown_share(self) -> float:
        """Of the tokens judged, from 0 to 1."""
        groups = next(iter(self.scores.values()))
        return groups["unknown"].cases / groups["all"].cases if "unknown" in groups else 0

    def percent(self, measure: str) -> float | None:
        return self.scores[measure]["all"].percent if measure in self.scores else None

    def as_json(self) -> dict[str, Any]:
        headline = {measure: self.percent(measure) for measure in MEASURES}
        return {"format": FORMAT, **headline, "eos": self.sentences and self.sentences.percent, **asdict(self)}
