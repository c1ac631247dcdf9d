"""Usage: python_client.py tag|define INPUT ONTOLOGY. Prints the number of results."""

import json
import sys

import axiomine

task, path, ontology_path = sys.argv[1:]
if task == "tag":
    with axiomine.Tagger() as tagger, open(path, encoding="utf-8") as lines:
        print(sum(1 for _ in tagger.tag_many(map(json.loads, lines))))
else:
    with axiomine.Definer(ontology_path) as definer:
        print(len(definer.define_many(path)))
