"""Generated from src/server/schemas/proposals.ts, which documents the fields, by `npm run python:types`."""

from typing import Any, Literal, NotRequired, TypedDict


class Parent(TypedDict):
    id: str
    label: str
    score: float
    evidence: list[dict[str, Any]]
    defining: NotRequired[Literal[False]]
    objection: NotRequired[Literal["hedged", "negated", "alternative", "broad", "verb", "fragment", "namesake", "opposite", "imported", "guess", "attribute", "implied", "narrower", "unusual"]]


class Unmapped(TypedDict):
    text: str
    span: list[int]


class Problem(TypedDict):
    code: str
    message: str
    explanation: NotRequired[list[str]]


class Synonym(TypedDict):
    text: str
    scope: Literal["exact", "related", "broad", "narrow"]


class Considered(TypedDict):
    parents: list[Parent]
    restrictions: list[dict[str, Any]]


class Similar(TypedDict):
    id: str
    label: str
    similarity: float


class GivenParent(TypedDict):
    id: str
    label: str


class Proposal(TypedDict):
    id: str
    label: str
    provisional: NotRequired[Literal[True]]
    existing: NotRequired[Literal[True]]
    definition: str
    kind: Literal["equivalent", "subclass", "none"]
    parents: list[Parent]
    restrictions: list[dict[str, Any]]
    pattern: NotRequired[str]
    unmapped: list[Unmapped]
    problems: list[Problem]
    references: NotRequired[list[str]]
    synonyms: NotRequired[list[Synonym]]
    contributors: NotRequired[list[str]]
    comment: NotRequired[str]
    trackerItems: NotRequired[list[str]]
    considered: Considered
    similar: list[Similar]
    givenParents: NotRequired[list[GivenParent]]
    version: NotRequired[int]
