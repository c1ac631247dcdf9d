"""Runs a peer on given mentions: python peers.py edsnlp|medspacy DOCUMENTS.json. Prints each mention's flags."""

import json
import sys


def create_edsnlp_pipeline():
    import edsnlp

    nlp = edsnlp.blank("eds")
    nlp.add_pipe("eds.sentences")
    nlp.add_pipe("eds.normalizer")
    for name in ["negation", "hypothesis", "family", "history"]:
        nlp.add_pipe(f"eds.{name}")
    return nlp, lambda e: [e._.negation, e._.hypothesis, e._.family, e._.history]


def create_medspacy_pipeline():
    import medspacy
    from loguru import logger

    logger.remove()
    nlp = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_pyrush", "medspacy_context"])
    return nlp, lambda e: [e._.is_negated, e._.is_hypothetical or e._.is_uncertain, e._.is_family, e._.is_historical]


def predict_flags(document):
    from spacy.util import filter_spans

    doc = nlp.make_doc(document["text"])
    spans = [doc.char_span(m["start"], m["end"], label="DISO", alignment_mode="expand") for m in document["mentions"]]
    doc.ents = filter_spans(spans)
    for _, pipe in nlp.pipeline:
        doc = pipe(doc)
    entities = [next(e for e in doc.ents if e.start < span.end and span.start < e.end) for span in spans]
    return [dict(zip(["negated", "hypothetical", "family", "historical"], map(bool, get_flags(e)))) for e in entities]


nlp, get_flags = {"edsnlp": create_edsnlp_pipeline, "medspacy": create_medspacy_pipeline}[sys.argv[1]]()
with open(sys.argv[2], encoding="utf-8") as file:
    print(json.dumps([predict_flags(document) for document in json.load(file)]))
