"""The standard baseline for linking: the nearest name by TF-IDF over character trigrams.

usage: trigrams.py INPUT.json, which contains {"names": [...], "mentions": [...]}. Prints each mention's nearest name index.
"""
import json
import sys

from sklearn.feature_extraction.text import TfidfVectorizer

with open(sys.argv[1], encoding="utf-8") as file:
    inputs = json.load(file)

vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), strip_accents="unicode", dtype="float32")
names = vectorizer.fit_transform(inputs["names"]).T.tocsr()
mentions = vectorizer.transform(inputs["mentions"])
nearest = []
for start in range(0, mentions.shape[0], 200):
    nearest += (mentions[start : start + 200] @ names).toarray().argmax(axis=1).tolist()
print(json.dumps(nearest))
