"""Generated from src/tagger/schema.ts, which documents the fields, by `npm run python:types`."""

from typing import Any, Literal, NotRequired, TypedDict


class Section(TypedDict):
    type: Literal["reason", "hpi", "history", "family", "social", "allergies", "medications", "ros", "exam", "results", "procedure", "course", "assessment", "plan", "other"]
    span: list[int]


class Match(TypedDict):
    kind: Literal["exact", "case", "accents", "punctuation", "plural", "word order", "stem", "similar", "broader", "code", "meaning"]
    name: str
    via: NotRequired[str]


class Concept(TypedDict):
    id: str
    label: str
    score: float
    match: Match


class Assertion(TypedDict):
    negated: bool
    hypothetical: bool
    family: bool
    historical: bool
    suspected: NotRequired[Literal[True]]


class Dimensions(TypedDict):
    values: list[float]
    unit: str


class ReferenceRange(TypedDict):
    low: NotRequired[float]
    high: NotRequired[float]


class Measurement(TypedDict):
    value: NotRequired[float | list[float]]
    range: NotRequired[list[float]]
    dimensions: NotRequired[Dimensions]
    text: NotRequired[str]
    scaleMaximum: NotRequired[float]
    unit: NotRequired[str]
    comparator: NotRequired[Literal["<", "<=", ">", ">="]]
    interpretation: NotRequired[Literal["positive", "negative", "normal", "high", "low"]]
    referenceRange: NotRequired[ReferenceRange]
    span: list[int]


class EntityDate(TypedDict):
    value: NotRequired[str]
    boundary: NotRequired[Literal["start", "end"]]
    span: list[int]


class DatedMeasurement(TypedDict):
    value: NotRequired[float | list[float]]
    range: NotRequired[list[float]]
    dimensions: NotRequired[Dimensions]
    text: NotRequired[str]
    scaleMaximum: NotRequired[float]
    unit: NotRequired[str]
    comparator: NotRequired[Literal["<", "<=", ">", ">="]]
    interpretation: NotRequired[Literal["positive", "negative", "normal", "high", "low"]]
    referenceRange: NotRequired[ReferenceRange]
    date: NotRequired[EntityDate]
    span: list[int]


class Dose(TypedDict):
    value: float
    unit: str


class DoseRange(TypedDict):
    range: list[float]
    unit: str


class DailyDose(TypedDict):
    value: float
    unit: str


class Rate(TypedDict):
    value: float
    unit: str


class Frequency(TypedDict):
    times: float
    period: float
    unit: str


class Duration(TypedDict):
    value: float
    unit: str


class Dosage(TypedDict):
    dose: NotRequired[Dose]
    doseRange: NotRequired[DoseRange]
    dailyDose: NotRequired[DailyDose]
    rate: NotRequired[Rate]
    doseLevel: NotRequired[Literal["low", "high"]]
    timesPerDay: NotRequired[float]
    frequency: NotRequired[Frequency]
    route: NotRequired[Literal["oral", "intravenous", "subcutaneous", "intramuscular", "inhaled", "topical", "other"]]
    duration: NotRequired[Duration]
    cycleCount: NotRequired[float]
    asNeeded: NotRequired[Literal[True]]
    span: list[int]


class Entity(TypedDict):
    group: str
    text: str
    spans: list[list[int]]
    score: NotRequired[float]
    concepts: NotRequired[list[Concept]]
    assertion: NotRequired[Assertion]
    domain: NotRequired[Literal["condition", "drug", "procedure", "measurement"]]
    section: NotRequired[Literal["reason", "hpi", "history", "family", "social", "allergies", "medications", "ros", "exam", "results", "procedure", "course", "assessment", "plan", "other"]]
    status: NotRequired[Literal["started", "stopped", "changed", "allergy", "contraindicated", "resolved"]]
    measurement: NotRequired[Measurement]
    otherMeasurements: NotRequired[list[DatedMeasurement]]
    dosage: NotRequired[Dosage]
    date: NotRequired[EntityDate]


class Relation(TypedDict):
    type: Literal["finding_site", "causative_agent", "treated_by"]
    source: int
    target: int
    score: float


class TaggedDocument(TypedDict):
    id: Any
    lang: Literal["fr", "en"]
    sections: NotRequired[list[Section]]
    entities: list[Entity]
    relations: NotRequired[list[Relation]]
