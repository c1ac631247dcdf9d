import datetime
import itertools
import pickle
import random
import uuid

import pytest
from support import EXAMPLES, RTF_TEXT, TEXTS, parse_jsonl, run_cli

import axiomine


def test_records_equal_those_of_the_command_line(tagger):
    notes = [{"id": str(index), "text": text, "date": "2026-03-14"} for index, text in enumerate(TEXTS)]
    expected = parse_jsonl(run_cli("tag", "-", records=notes))
    assert list(tagger.tag_many(notes)) == expected
    assert [tagger.tag(note["text"], id=note["id"], date=datetime.date(2026, 3, 14)) for note in notes] == expected


def test_options_have_the_effect_of_their_flags():
    vocabulary = EXAMPLES / "codes.tsv"
    flags = ["--lang", "fr", "--vocab", vocabulary, "--min-score", "0", "--disable", "dosage", "--disable", "status"]
    with axiomine.Tagger(lang="fr", vocab=vocabulary, min_score=0, disable=["dosage", "status"]) as tagger:
        assert [tagger.tag(TEXTS[0])] == parse_jsonl(run_cli("tag", "--text", TEXTS[0], *flags))


def test_offsets_slice_the_python_string(tagger):
    generator = random.Random(1)
    parts = ["😀", "\U0001d4b3", "e\u0301", "\r\n", "\0", "\ud83d ", "\u2028", "\ufeff", " asthme ", " pas de fièvre. "]
    texts = ["".join(generator.choices(parts, k=12)) for _ in range(200)]
    pairs = [
        (" ".join(text[start:end] for start, end in entity["spans"]), entity["text"])
        for text, record in zip(texts, tagger.tag_many(texts), strict=True)
        for entity in record["entities"]
    ]
    assert len(pairs) > 100
    assert all(sliced == expected for sliced, expected in pairs)


def test_tag_many_returns_each_note_s_own_id(tagger):
    key = uuid.UUID(int=1)
    notes = [{"note_id": 2**62 + 1, "note_text": "Toux."}, "Toux.", None, {"ID": key, "Texte": "Toux.", "x": object()}]
    records = list(tagger.tag_many(notes))
    assert [(record["id"], len(record["entities"])) for record in records] == [(2**62 + 1, 1), (1, 1), (2, 0), (key, 1)]


def test_column_options_of_a_call_override_those_of_the_tagger():
    with axiomine.Tagger(id_column="key", text_column="body") as tagger:
        note = {"key": 1, "other": 2, "body": "Toux."}
        assert next(tagger.tag_many([note]))["id"] == 1
        assert next(tagger.tag_many([note], id_column="other"))["id"] == 2
        assert next(tagger.tag_many(["Toux."]))["entities"] == tagger.tag("Toux.")["entities"]


def test_tag_many_reads_a_bounded_number_of_notes_ahead(tagger):
    counter = itertools.count()
    records = tagger.tag_many("Toux. " + " " * 10_000 for _ in counter)
    next(records)
    assert next(counter) == 1
    assert len(list(itertools.islice(records, 500))) == 500
    settings = tagger._get_process().settings
    notes_per_batch = settings["batchSize"] // 10_000
    assert next(counter) < 510 + notes_per_batch * (settings["maxPendingRequests"] + 1)


def test_calls_may_interleave_with_an_unfinished_iterator(tagger):
    abandoned = tagger.tag_many(itertools.repeat("Asthme."))
    list(itertools.islice(abandoned, 50))
    for record in tagger.tag_many(["Toux."] * 20):
        assert record["entities"] == tagger.tag("Toux.")["entities"]
    assert next(abandoned)["id"] == 50
    abandoned.close()
    assert tagger.tag("Fièvre.")["entities"][0]["text"] == "Fièvre"


def test_an_exception_from_the_input_follows_the_earlier_records(tagger):
    def generate_notes():
        yield from ["Toux."] * 10
        raise KeyError

    records = tagger.tag_many(generate_notes())
    assert len(list(itertools.islice(records, 10))) == 10
    with pytest.raises(KeyError):
        next(records)


def test_a_failed_note_raises_with_its_code_and_id_and_without_its_text(tagger):
    with pytest.raises(axiomine.AxiomineError) as raised:
        list(tagger.tag_many([{"id": 7, "text": RTF_TEXT}]))
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.code, copy.document_id) == ("AX271", 7)
    assert "Dupont" not in str(copy)
    with pytest.raises(axiomine.AxiomineError, match="AX271"):
        tagger.tag(RTF_TEXT)


def test_on_error_receives_the_failures_and_the_other_notes_are_tagged(tagger):
    errors = []
    notes = ["Toux.", RTF_TEXT, {"text": b"\xe9"}, {"text": "Fièvre.".encode()}]
    assert [record["id"] for record in tagger.tag_many(notes, on_error=errors.append)] == [0, 3]
    assert [error.document_id for error in errors] == [1, 2]


def test_given_entities_are_annotated():
    with axiomine.Tagger(disable="ner") as tagger:
        [entity] = tagger.tag("😀 Pas de fièvre.", entities=[{"group": "DISO", "spans": [(9, 15)]}])["entities"]
        assert (entity["text"], entity["assertion"]["negated"]) == ("fièvre", True)
        with pytest.raises(axiomine.AxiomineError, match="AX294"):
            tagger.tag("Toux.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vocab": "missing.tsv"}, "missing.tsv: AX101"),
        ({"min_score": 2}, "AX100 .*'min_score'"),
        ({"min_scor": 0.5}, "AX100 .*unknown option 'min_scor"),
        ({"lang": "de"}, "AX100 .*fr, en"),
        ({"workers": 0}, "AX100"),
        ({"disable": ["linkr"]}, "AX100"),
    ],
)
def test_an_invalid_option_raises_in_the_constructor(options, message):
    with pytest.raises(axiomine.AxiomineError, match=message):
        axiomine.Tagger(**options)


def test_an_argument_of_another_type_is_a_type_error(tagger):
    with pytest.raises(TypeError, match="text must be a str"):
        tagger.tag(None)
    with pytest.raises(TypeError, match="iterable of notes"):
        tagger.tag_many("Toux.")
    with pytest.raises(TypeError, match=r"notes\[0\]"):
        list(tagger.tag_many([1]))
    with pytest.raises(TypeError, match="id_colum"):
        tagger.tag_many([], id_colum="id")
    with pytest.raises(TypeError, match="pandas or Polars"):
        tagger.tag_frame([])


def test_a_warning_of_the_process_is_a_python_warning(tagger):
    with pytest.warns(axiomine.AxiomineWarning, match="without a date"):
        list(tagger.tag_many([{"text": "Toux.", "date": "unknown"}]))
