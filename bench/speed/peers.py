"""Times a peer on one thread: python peers.py JOB INPUT.json. Prints the processing time in seconds, excluding loading."""

import gc
import json
import os
import sys
import time

from edsnlp_pipeline import create_edsnlp_pipeline

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def prepare_spacy_ner(texts):
    import spacy

    nlp = spacy.load("fr_core_news_md", enable=["ner"])
    return lambda: sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=16))


def prepare_edsnlp(texts):
    nlp = create_edsnlp_pipeline()
    return lambda: sum(len(doc.ents) for doc in nlp.pipe(texts))


def prepare_medspacy(texts, names):
    """The components that match axiomine's. medspaCy has no entity model, nor any component for facts."""
    import medspacy
    from loguru import logger
    from medspacy.target_matcher import TargetRule

    logger.remove()
    components = "tokenizer pyrush target_matcher context sectionizer"
    nlp = medspacy.load(medspacy_enable=[f"medspacy_{name}" for name in components.split()])
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(name, concept) for concept, name in names])
    nlp("No fever.")
    return lambda: sum(len(doc.ents) for doc in nlp.pipe(texts))


def prepare_iamsystem_exact(texts, names):
    from iamsystem import Entity, Matcher, french_tokenizer

    keywords = [Entity(name, concept) for concept, name in names]
    matcher = Matcher.build(keywords=keywords, tokenizer=french_tokenizer(), strategy="window")
    return lambda: sum(len(matcher.annot_text(text)) for text in texts)


def prepare_gilda_ground(texts, names):
    from gilda import Grounder, Term
    from gilda.process import normalize

    grounder = Grounder([Term(normalize(name), name, "MESH", concept, name, "name", "mesh") for concept, name in names])
    return lambda: sum(bool(grounder.ground(text)) for text in texts)


def prepare_fasthpocr(texts, index):
    from FastHPOCR.HPOAnnotator import HPOAnnotator

    annotator = HPOAnnotator(index)
    return lambda: sum(len(annotator.annotate(text)) for text in texts)


def prepare_crfsuite_train(sentences, out):
    import pycrfsuite

    def extract_features(words, index):
        word = words[index].lower()
        feature_names = ["bias", f"w={word}", f"p3={word[:3]}", f"s2={word[-2:]}", f"s3={word[-3:]}", f"s4={word[-4:]}"]
        for neighbour_index in range(max(0, index - 2), min(len(words), index + 3)):
            neighbour = words[neighbour_index]
            feature_names.append(f"{neighbour_index - index}:shape={neighbour.isupper()}{neighbour.istitle()}{neighbour.isdigit()}")
            if neighbour_index != index:
                feature_names.append(f"{neighbour_index - index}:w={neighbour.lower()}")
        return feature_names

    def train():
        trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
        for words, labels in sentences:
            trainer.append([extract_features(words, index) for index in range(len(words))], labels)
        trainer.train(out)
        return len(sentences)

    return train


with open(sys.argv[2], encoding="utf-8") as file:
    run_job = globals()[f"prepare_{sys.argv[1]}"](**json.load(file))
gc.collect()
gc.freeze()
start = time.perf_counter()
assert run_job() > 0
print(time.perf_counter() - start)
