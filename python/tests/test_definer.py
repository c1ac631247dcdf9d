import pytest
from support import EXAMPLES, parse_jsonl, run_cli

import axiomine

ONTOLOGY = EXAMPLES / "diseases.obo"
TERMS = EXAMPLES / "terms.tsv"


@pytest.fixture(scope="module")
def definer():
    with axiomine.Definer(ONTOLOGY) as definer:
        yield definer


def test_one_term_has_the_proposal_of_the_command_line(definer):
    label, definition = "viral pneumonia", "😀 A pneumonia caused by a virus."
    expected = parse_jsonl(run_cli("define", "--ontology", ONTOLOGY, "--label", label, "--text", definition))
    assert [definer.define(label, definition)] == expected
    assert expected[0].keys() <= axiomine.Proposal.__annotations__.keys()


@pytest.mark.parametrize("format", ["jsonl", "obo", "tsv"])
def test_exported_proposals_equal_the_output_of_the_command_line(definer, format):
    output = definer.export(definer.define_many(TERMS), format)
    expected = run_cli("define", TERMS, "--ontology", ONTOLOGY, "--format", format)
    assert (parse_jsonl(output) == parse_jsonl(expected)) if format == "jsonl" else (output == expected)


def test_mappings_are_read_as_the_rows_of_a_table(definer):
    terms = [{"Name": "a", "parents": ["pneumonia"], "references": ["PMID:1", "PMID:2"]}, {"Name": "b"}]
    first, second = definer.define_many(terms)
    assert [parent["label"] for parent in first["parents"]] == ["pneumonia"]
    assert (first["references"], second["label"]) == (["PMID:1", "PMID:2"], "b")
    assert definer.define_many([]) == []
    with pytest.warns(axiomine.AxiomineWarning, match="colour"):
        definer.define_many([{"label": "a", "colour": "red"}])


def test_an_invalid_call_raises_and_leaves_the_definer_usable(definer):
    with pytest.raises(axiomine.AxiomineError, match=r'AX110 .*"label"'):
        definer.define_many([{"definition": "A disease."}])
    with pytest.raises(axiomine.AxiomineError, match="AX101"):
        definer.define_many("missing.tsv")
    with pytest.raises(axiomine.AxiomineError, match=r"AX545 .*proposals\.0\.id"):
        definer.export([{}], "obo")
    assert definer.define("viral pneumonia")["parents"]


def test_a_missing_ontology_raises_in_the_constructor():
    with pytest.raises(axiomine.AxiomineError, match=r"missing\.obo: AX101"):
        axiomine.Definer("missing.obo")
