"""test/conformance/spark.test.ts runs this file, in the environment that has PySpark."""

import datetime
import decimal

import pytest
from support import RTF_TEXT, TEXTS

import axiomine

pytest.importorskip("pyspark")
tag_frame = pytest.importorskip("axiomine.spark").tag_frame
# PySpark leaves sockets to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore")


def test_rows_have_the_entities_of_a_tagger_and_the_types_of_the_input(spark, tagger):
    date, person_id = datetime.date(2026, 3, 14), decimal.Decimal(7)
    notes = [(2**62 + index, text, date, person_id) for index, text in enumerate([*TEXTS, None])]
    frame = spark.createDataFrame(notes, "note_id long, note_text string, note_date date, `person.id` decimal(9,0)")
    result = tag_frame(frame, keep_columns=["person.id", "note_date"])
    assert [result.dtypes[index] for index in (0, -2, -1)] == [frame.dtypes[index] for index in (0, 3, 2)]
    rows = result.collect()
    assert {row[-2:] for row in rows} == {(person_id, date)}
    assert [(row.note_id, row.text, row.concept_ids, row.negated, row.date) for row in rows] == [
        (
            note_id,
            entity["text"],
            [concept["id"] for concept in entity["concepts"]],
            entity["assertion"]["negated"],
            entity.get("date", {}).get("value"),
        )
        for note_id, text, *_ in notes
        for entity in tagger.tag(text or "", date=date)["entities"]
    ]
    assert tag_frame(frame.limit(0)).collect() == []


def test_a_failed_note_fails_the_job_unless_on_error_is_given(spark):
    notes = [(1, b"Toux.", "03/04/2026"), (2, RTF_TEXT.encode(), "25/04/2026"), (3, b"\xe9", None)]
    frame = spark.createDataFrame(notes, "id int, text binary, written string")
    with pytest.raises(Exception, match="AX271"):
        tag_frame(frame.limit(2)).collect()
    failed_id_sum = spark.sparkContext.accumulator(0)
    result = tag_frame(frame, date_column="written", on_error=lambda error: failed_id_sum.add(error.document_id))
    assert ([row.id for row in result.collect()], failed_id_sum.value) == ([1], 5)


def test_a_missing_id_column_raises_on_the_driver(spark):
    with pytest.raises(axiomine.AxiomineError, match=r"AX110 .*note_id"):
        tag_frame(spark.createDataFrame([("Toux.",)], "text string"))
