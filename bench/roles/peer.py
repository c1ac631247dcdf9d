"""Runs the grid with scikit-learn's defaults on the output of `evaluate roles --export`, and prints predictions."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import load_svmlight_file
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

LEARNERS = {
    "logistic-regression": LogisticRegression,
    "svm": lambda: LinearSVC(random_state=1),
    "naive-bayes": MultinomialNB,
    "random-forest": lambda: RandomForestClassifier(random_state=1),
}


def weight_features(matrix, labels, training):
    """Returns one copy of each feature per role, weighted by P(feature | role) in the training rows."""
    probabilities = [matrix[training & (labels == role)].mean(axis=0) for role in np.unique(labels)]
    copies = sparse.hstack([matrix.multiply(probability) for probability in probabilities], format="csr")
    copies.eliminate_zeros()
    return copies


def select_training_columns(matrix, training):
    """Returns the columns that a vectorizer fitted to the training rows would have."""
    selected = matrix[:, np.unique(matrix[training].indices)]
    return sparse.csr_matrix((selected.data, selected.indices.astype(np.int32), selected.indptr.astype(np.int32)), selected.shape)


def main(directory):
    metadata = json.loads((directory / "about.json").read_text())
    instances = [json.loads(line) for line in (directory / "instances.jsonl").open(encoding="utf-8")]
    instances = [instance for instance in instances if instance["role"] != "none"]
    folds = np.array([instance["fold"] for instance in instances])
    print("id\trole\tmethod")
    for features in metadata["features"]:
        matrix, labels = load_svmlight_file(directory / f"{features}.svmlight")
        matrix, labels = matrix[: len(instances)], labels[: len(instances)].astype(int)
        for weighting in ("boolean", "weighted"):
            for fold in np.unique(folds):
                training = folds != fold
                rows = select_training_columns(weight_features(matrix, labels, training) if weighting == "weighted" else matrix, training)
                for name, learner in LEARNERS.items():
                    predicted = learner().fit(rows[training], labels[training]).predict(rows[~training])
                    for index, role in zip(np.flatnonzero(~training), predicted):
                        print(instances[index]["id"], metadata["roles"][role]["id"], f"{features} {weighting} {name}", sep="\t")


warnings.simplefilter("ignore", ConvergenceWarning)
main(Path(sys.argv[1]))
