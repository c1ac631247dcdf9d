"""The spaCy component "axiomine". spaCy and EDS-NLP find it through the package's entry points."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from axiomine.records import Entity, TaggedDocument
from axiomine.tagger import Tagger

#: By lower-case label: the UMLS group, for the groups themselves and the usual labels of clinical pipelines.
DEFAULT_GROUPS = {
    label: group
    for group, labels in {
        "DISO": "cim10 condition diagnosis disease disorder finding problem symptom",
        "CHEM": "chemical drug medication",
        "PROC": "procedure test",
        "ANAT": "anatomy",
        **dict.fromkeys(("DEVI", "GEOG", "LIVB", "OBJC", "PHEN", "PHYS"), ""),
    }.items()
    for label in [group.lower(), *labels.split()]
}
_LANGUAGE_BY_PIPELINE = {"fr": "fr", "eds": "fr", "en": "en"}


class TaggerComponent:
    """Sets `doc._.axiomine` to the record, and `span._.axiomine` to each entity.

    Args:
        tagger: The tagger to apply.
        uses_existing_entities: Whether to annotate existing spans, for a tagger that has "ner" disabled.
        spans_key: The span group to write (default: "axiomine") or to annotate (default: `doc.ents`).
        groups: The UMLS group of each existing label, in addition to `DEFAULT_GROUPS`.
    """

    def __init__(
        self, tagger: Tagger, uses_existing_entities: bool, spans_key: str | None, groups: Mapping[str, str]
    ) -> None:
        self.tagger = tagger
        self._uses_existing_entities = uses_existing_entities
        self._spans_key = spans_key
        self._groups = DEFAULT_GROUPS | {label.lower(): group for label, group in groups.items()}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], **_: object) -> Iterator[Doc]:
        # Extensions are global state, which an unpickled component does not bring with it.
        _register_extensions()
        pending: deque[Doc] = deque()

        def iterate_notes() -> Iterator[dict[str, Any]]:
            for doc in docs:
                pending.append(doc)
                yield self._create_note(doc)

        for record in self.tagger.tag_many(iterate_notes()):
            yield self._annotate_doc(pending.popleft(), record)

    def _list_existing_spans(self, doc: Doc) -> list[Span]:
        spans = doc.ents if self._spans_key is None else doc.spans.get(self._spans_key, [])
        return [span for span in spans if len(span) > 0]

    def _create_note(self, doc: Doc) -> dict[str, Any]:
        # EDS-NLP defines these two extensions.
        note: dict[str, Any] = {
            "text": doc.text,
            "id": getattr(doc._, "note_id", None),
            "date": getattr(doc._, "note_datetime", None),
        }
        if self._uses_existing_entities:
            spans = self._list_existing_spans(doc)
            note["entities"] = list(map(_create_input_entity, spans, self._select_groups(note["text"], spans)))
        return note

    def _select_groups(self, text: str, spans: list[Span]) -> list[str]:
        """The group selects the code system, so a span with an unknown label takes the group that links it best."""
        groups = [self._groups.get(span.label_.lower(), span.label_ or "ENTITY") for span in spans]
        unknown_indexes = [index for index, span in enumerate(spans) if span.label_.lower() not in self._groups]
        candidates = [(index, group) for index in unknown_indexes for group in (groups[index], "DISO", "CHEM")]
        if not candidates:
            return groups
        record = self.tagger.tag(text, entities=[_create_input_entity(spans[i], group) for i, group in candidates])
        best_scores = [0.0] * len(spans)
        for (index, group), entity in zip(candidates, record["entities"], strict=True):
            for concept in entity.get("concepts", []):
                if concept["score"] > best_scores[index]:
                    groups[index], best_scores[index] = group, concept["score"]
        return groups

    def _annotate_doc(self, doc: Doc, record: TaggedDocument) -> Doc:
        doc._.axiomine = record
        if self._uses_existing_entities:
            spans = self._list_existing_spans(doc)
        else:
            spans = [_create_span(doc, entity) for entity in record["entities"]]
            doc.spans[self._spans_key or "axiomine"] = spans
            free_spans = [span for span in spans if not any(token.ent_type for token in span)]
            doc.set_ents(filter_spans(free_spans), default="unmodified")
        # Of two spans with the same tokens and label, the first is the one that `filter_spans` retains.
        for span, entity in reversed(list(zip(spans, record["entities"], strict=True))):
            doc.user_data[_get_entity_key(span)] = entity
        return doc


def _create_input_entity(span: Span, group: str) -> dict[str, Any]:
    return {"group": group, "spans": [[span.start_char, span.end_char]]}


def _create_span(doc: Doc, entity: Entity) -> Span:
    """Returns the tokens that cover `entity`, whose exact offsets remain in `span._.axiomine["spans"]`."""
    concepts = entity.get("concepts")
    start, end = entity["spans"][0][0], entity["spans"][-1][1]
    span = doc.char_span(start, end, entity["group"], concepts[0]["id"] if concepts else "", alignment_mode="expand")
    return cast(Span, span)


def _get_entity_key(span: Span) -> str:
    """spaCy's own storage of extensions does not distinguish two labels on the same tokens."""
    return f"axiomine {span.start_char} {span.end_char} {span.label_}"


def _get_entity(span: Span) -> Any:
    return span.doc.user_data.get(_get_entity_key(span))


def _get_concepts(span: Span) -> Any:
    return (_get_entity(span) or {}).get("concepts")


def _get_assertion(span: Span) -> Any:
    return (_get_entity(span) or {}).get("assertion")


def _register_extensions() -> None:
    """Not called on import, since spaCy imports this module for every pipeline and the names may be the user's."""
    if not Doc.has_extension("axiomine"):
        Doc.set_extension("axiomine", default=None)
    for name, getter in {"axiomine": _get_entity, "concepts": _get_concepts, "assertion": _get_assertion}.items():
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)


@Language.factory("axiomine", assigns=["doc.ents", "doc.spans", "doc._.axiomine", "span._.axiomine"])
def create_component(
    nlp: Any,
    name: str,
    lang: str | None = None,
    model: str | None = None,
    vocab: list[str] | str | None = None,
    abbreviations: list[str] | str | None = None,
    cues: list[str] | str | None = None,
    min_score: float | None = None,
    names_only: bool | None = None,
    disable: list[str] | None = None,
    encoder: str | None = None,
    encoding: list[str] | str | None = None,
    workers: int | None = None,
    timeout: float | None = None,
    spans_key: str | None = None,
    groups: dict[str, str] | None = None,
) -> TaggerComponent:
    """Takes the options of `Tagger` and `TaggerComponent`. Without `model`, `lang` defaults to that of `nlp`."""
    _register_extensions()
    options: dict[str, Any] = {
        "lang": lang or (None if model else _LANGUAGE_BY_PIPELINE.get(nlp.lang)),
        "model": model,
        "vocab": vocab,
        "abbreviations": abbreviations,
        "cues": cues,
        "min_score": min_score,
        "names_only": names_only,
        "disable": disable,
        "encoder": encoder,
        "encoding": encoding,
        "workers": workers,
        "timeout": timeout,
    }
    return TaggerComponent(Tagger(**options), "ner" in (disable or []), spans_key, groups or {})
