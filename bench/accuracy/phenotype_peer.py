"""Runs FastHPOCR.

python phenotype_peer.py index HP.obo DIRECTORY   writes DIRECTORY/hp.index
python phenotype_peer.py tag INDEX GOLD.jsonl.gz  prints records like those of `axiomine tag`
"""

import gzip
import json
import sys
from collections import defaultdict

from FastHPOCR.cr.CRIndexKB import CRIndexKB
from FastHPOCR.HPOAnnotator import HPOAnnotator
from FastHPOCR.IndexHPO import IndexHPO


def build_index(ontology_path, output_directory):
    indexer = IndexHPO(ontology_path, output_directory, indexConfig={"rootConcepts": ["HP:0000118"]})
    indexer.loadClusterData()
    tokens_by_cluster = defaultdict(list)
    for token, cluster_id in indexer.clusters.items():
        tokens_by_cluster[cluster_id].append(token)
    # The original returns the same list, but scans every token for each cluster, which takes many minutes.
    CRIndexKB.compileClusterList = lambda self, cluster_id, _: list(tokens_by_cluster[cluster_id])
    indexer.index()


def tag_documents(index_path, gold_path):
    annotator = HPOAnnotator(index_path)
    with gzip.open(gold_path, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            entities = [
                {
                    "group": "DISO",
                    "spans": [[annotation.getStartOffset(), annotation.getEndOffset()]],
                    "concepts": [{"id": annotation.getHPOUri()}],
                    "assertion": {"negated": False},
                }
                for annotation in annotator.annotate(document["text"])
            ]
            print(json.dumps({"id": document["id"], "entities": entities}))


{"index": build_index, "tag": tag_documents}[sys.argv[1]](*sys.argv[2:])
