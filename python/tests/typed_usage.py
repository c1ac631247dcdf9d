"""Checked by mypy, and never run."""

from typing import assert_type

import pandas
import polars

import axiomine

with axiomine.Tagger(lang="fr", vocab=["builtin", "terms.tsv"]) as tagger:
    assert_type(tagger.tag("Toux.")["entities"][0]["assertion"]["negated"], bool)
    assert_type(next(tagger.tag_many(["Toux."])), axiomine.TaggedDocument)
    assert_type(tagger.tag_frame(pandas.DataFrame()), pandas.DataFrame)
    assert_type(tagger.tag_frame(polars.DataFrame()), polars.DataFrame)

axiomine.Tagger(min_scor=0.5)  # type: ignore[call-arg]
assert_type(axiomine.Definer("cl.obo").define("cell")["parents"][0]["score"], float)
