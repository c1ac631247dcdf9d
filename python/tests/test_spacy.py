import pickle

import pytest
import spacy
from spacy.tokens import DocBin, Span
from support import TEXTS

TEXT = "😀 Pas de thrombose veineuse. Il prend du ramipril."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("fr")
    with nlp.add_pipe("axiomine").tagger:
        yield nlp


def test_every_entity_is_in_the_span_group_and_the_longest_are_in_ents(nlp, tagger):
    doc = nlp(TEXT)
    assert [span._.axiomine for span in doc.spans["axiomine"]] == tagger.tag(TEXT)["entities"]
    assert [(span.text, span.label_, span._.assertion["negated"]) for span in doc.ents] == [
        ("thrombose veineuse", "DISO", True),
        ("ramipril", "CHEM", False),
    ]
    assert doc.ents[1].kb_id_ == doc.ents[1]._.concepts[0]["id"] == "ATC:C09AA05"


def test_entities_of_an_earlier_component_are_retained(nlp):
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 3, 5, "OTHER")]
    assert [span.label_ for span in nlp(doc).ents] == ["OTHER", "CHEM"]


def test_pipe_equals_single_calls(nlp):
    assert [doc._.axiomine for doc in nlp.pipe(TEXTS)] == [nlp(text)._.axiomine for text in TEXTS]


def test_documents_and_pipelines_can_be_serialized(nlp, tmp_path):
    doc = nlp(TEXT)
    [restored] = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert restored.ents[0]._.assertion == doc.ents[0]._.assertion
    nlp.to_disk(tmp_path)
    for component in (spacy.load(tmp_path).get_pipe("axiomine"), pickle.loads(pickle.dumps(nlp.get_pipe("axiomine")))):
        with component.tagger:
            assert component(nlp.make_doc(TEXT))._.axiomine == doc._.axiomine


def test_existing_entities_get_links_and_assertions_and_are_otherwise_unchanged():
    nlp = spacy.blank("en")
    patterns = [{"label": "PROBLEM", "pattern": "pneumonia"}, {"label": "Rx", "pattern": "metformin"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    with nlp.add_pipe("axiomine", config={"disable": ["ner"], "groups": {"Rx": "CHEM"}}).tagger:
        doc, empty_doc = nlp.pipe(["😀 No pneumonia. She has asthma and takes metformin.", "Asthma."])
    assert [(span.label_, span._.concepts[0]["id"], span._.assertion["negated"]) for span in doc.ents] == [
        ("PROBLEM", "ICD10:J18.9", True),
        ("Rx", "ATC:A10BA02", False),
    ]
    assert (empty_doc.ents, dict(doc.spans)) == ((), {})


def test_a_span_with_an_unknown_label_is_linked_if_it_names_a_disorder_or_a_drug():
    nlp = spacy.blank("fr")
    doc = nlp.make_doc("Asthme sous ramipril depuis lundi.")
    doc.ents = [Span(doc, 0, 1, "asthma"), Span(doc, 2, 3, "iec"), Span(doc, 4, 5, "date")]
    with nlp.add_pipe("axiomine", config={"disable": ["ner"]}).tagger:
        results = [(span._.axiomine["group"], len(span._.concepts)) for span in nlp(doc).ents]
    assert results == [("DISO", 1), ("CHEM", 1), ("date", 0)]


def test_spans_with_the_same_tokens_have_their_own_entities():
    nlp = spacy.blank("en")
    doc = nlp.make_doc("No pneumonia.")
    doc.spans["found"] = [Span(doc, 1, 2, "DISO"), Span(doc, 1, 2, "PROC")]
    with nlp.add_pipe("axiomine", config={"disable": ["ner"], "spans_key": "found"}).tagger:
        assert [span._.axiomine["group"] for span in nlp(doc).spans["found"]] == ["DISO", "PROC"]
