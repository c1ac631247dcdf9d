"""Usage: clinical_peers.py LANG MESH_TSV_GZ GOLD_JSONL...

Prints a JSON list with, for each gold file, the peer's entities as the JSONL that score-clinical reads.
"""

import csv
import gzip
import json
import sys

GROUP_BY_LABEL = {"cim10": "DISO", "drug": "CHEM"}


def load_edsnlp():
    """Uses the CIM-10 and drug matchers that EDS-NLP bundles."""
    import edsnlp

    nlp = edsnlp.blank("eds")
    for name in ("eds.sentences", "eds.normalizer", "eds.cim10", "eds.drugs"):
        nlp.add_pipe(name)
    return nlp


def load_medspacy(mesh_path):
    """medspaCy bundles no entity model, so its matcher gets MeSH's names."""
    import medspacy
    from medspacy.target_matcher import TargetRule

    nlp = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_target_matcher"])
    with gzip.open(mesh_path, "rt", encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        rules = [TargetRule(row["label"], row["group"]) for row in rows if row["group"] in ("DISO", "CHEM", "PROC", "PHYS")]
    nlp.get_pipe("medspacy_target_matcher").add(rules)
    return nlp


def tag_file(nlp, path):
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            entities = [
                {
                    "group": GROUP_BY_LABEL.get(entity.label_, entity.label_),
                    "spans": [[entity.start_char, entity.end_char]],
                    "concepts": [],
                    "assertion": dict.fromkeys(("negated", "hypothetical", "family", "historical"), False),
                }
                for entity in nlp(document["text"]).ents
            ]
            yield json.dumps({"id": document["id"], "entities": entities}) + "\n"


if __name__ == "__main__":
    lang, mesh_path, *gold_paths = sys.argv[1:]
    peer = load_edsnlp() if lang == "fr" else load_medspacy(mesh_path)
    print(json.dumps(["".join(tag_file(peer, path)) for path in gold_paths]))
