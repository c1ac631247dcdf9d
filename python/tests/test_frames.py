import csv
import datetime
import io

import pandas
import polars
import pytest
from support import RTF_TEXT, TEXTS, run_cli

import axiomine

parametrize_library = pytest.mark.parametrize("library", [pandas, polars], ids=["pandas", "polars"])


def get_values(frame, name):
    return [None if value is pandas.NA else value for value in frame[name].to_list()]


def get_dtypes(frame):
    return list(zip(frame.columns, frame.dtypes, strict=True))


def format_cell(value):
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return str(value).removesuffix(".0")
        case list():
            return "|".join(value)
    return str(value)


@parametrize_library
def test_rows_equal_those_of_the_command_line(tagger, library):
    notes = [{"id": index, "text": text, "date": "2026-03-14"} for index, text in enumerate(TEXTS[:2] + TEXTS[3:] * 9)]
    header, *expected = csv.reader(io.StringIO(run_cli("tag", "-", "--format", "tsv", records=notes)), delimiter="\t")
    result = tagger.tag_frame(library.DataFrame(notes))
    assert list(result.columns) == header
    assert len(expected) > 100
    for name, expected_cells in zip(header, zip(*expected, strict=True), strict=True):
        cells = [" ".join(format_cell(value).split()) for value in get_values(result, name)]
        assert cells == [" ".join(cell.removeprefix("'").split()) for cell in expected_cells], name


@pytest.mark.parametrize(
    "ids",
    [
        pandas.Series([2**62 + 1, 5]),
        pandas.Series([None, 5], dtype="Int32"),
        pandas.Series(["007", "NA"]),
        pandas.Series(["a", "a"], dtype="category"),
        pandas.Series([1.0, float("nan")]),
        polars.Series([2**64 - 1, 5], dtype=polars.UInt64),
        polars.Series([None, 5], dtype=polars.Int16),
        polars.Series(["a", "a"], dtype=polars.Categorical),
    ],
    ids=lambda ids: str(ids.dtype),
)
def test_ids_keep_their_name_type_and_values(tagger, ids):
    library = pandas if isinstance(ids, pandas.Series) else polars
    result = tagger.tag_frame(library.DataFrame({"NOTE_TEXT": ["Toux.", "Asthme."], "Note_ID": ids}))
    assert result["Note_ID"].dtype == ids.dtype
    assert result["Note_ID"].equals(ids)


@parametrize_library
def test_kept_columns_keep_their_types_and_a_null_text_has_no_rows(tagger, library):
    times = [datetime.datetime(2026, 3, day, tzinfo=datetime.UTC) for day in (1, 2, 3)]
    frame = library.DataFrame(
        {"id": [1, 2, 3], "text": ["Toux et asthme.", None, "Toux."], "person_id": [7, 8, 9], "note_date": times}
    )
    result = tagger.tag_frame(frame, keep_columns=["person_id", "id", "note_date"])
    assert [get_dtypes(result)[index] for index in (0, -2, -1)] == get_dtypes(frame[["id", "person_id", "note_date"]])
    assert get_values(result, "person_id") == [7, 7, 9]
    assert get_values(result, "note_date") == [times[0], times[0], times[2]]


@parametrize_library
def test_column_types_do_not_depend_on_the_rows(tagger, library):
    frame = library.DataFrame({"id": [1, 2], "text": ["", TEXTS[0]]})
    expected = get_dtypes(tagger.tag_frame(frame))
    for row_count in (0, 1):
        result = tagger.tag_frame(frame.head(row_count))
        assert (len(result), get_dtypes(result)) == (0, expected)
    type_names = [str(dict(expected)[name]).lower() for name in ("start", "negated", "dose", "unit")]
    assert type_names == ["int64", "boolean", "float64", "string"]


def test_a_kept_column_whose_name_is_taken_gets_a_prefix(tagger):
    result = tagger.tag_frame(polars.DataFrame({"text": ["Une toux."]}), keep_columns="text")
    assert result.select("text", "note_text").rows() == [("toux", "Une toux.")]


def test_the_pandas_index_identifies_the_rows_of_a_frame_without_ids(tagger):
    frame = pandas.DataFrame({"text": ["Toux.", "Asthme."], "age": [30, 40]}, index=[20, 20])
    assert tagger.tag_frame(frame, "age")[["id", "age"]].to_numpy().tolist() == [[20, 30], [20, 40]]
    assert tagger.tag_frame(frame.rename_axis("note_id"))["note_id"].tolist() == [20, 20]
    assert tagger.tag_frame(polars.DataFrame({"text": ["", "Toux."]}))["id"].to_list() == [1]


@parametrize_library
def test_a_failed_note_raises_unless_on_error_is_given(tagger, library):
    frame = library.DataFrame({"id": [1, 2, 3], "text": ["Toux.", RTF_TEXT, "Asthme."]})
    with pytest.raises(axiomine.AxiomineError, match="AX271"):
        tagger.tag_frame(frame)
    errors = []
    assert get_values(tagger.tag_frame(frame, on_error=errors.append), "id") == [1, 3]
    assert [error.document_id for error in errors] == [2]


def test_a_later_row_decides_the_order_of_day_and_month(tagger):
    frame = polars.DataFrame({"text": ["Toux."] * 2, "written": ["03/04/2026", "25/04/2026"]})
    assert len(tagger.tag_frame(frame, date_column="written")) == 2
    with pytest.raises(axiomine.AxiomineError, match="day"):
        tagger.tag_frame(frame.head(1), date_column="written")


def test_a_column_of_entities_is_annotated():
    frame = polars.DataFrame({"text": ["Pas de toux."], "entities": [[{"group": "DISO", "spans": [[7, 11]]}]]})
    with axiomine.Tagger(disable="ner") as tagger:
        assert tagger.tag_frame(frame).select("text", "negated", "score").rows() == [("toux", True, None)]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (["id", "body"], {}, "AX110 .*text_column"),
        (["id", "text"], {"id_column": "key"}, 'AX110 .*"key"'),
        (["id", "text"], {"keep_columns": ["person_id"]}, 'AX110 .*"person_id"'),
        (["score", "text"], {"id_column": "score"}, 'AX100 .*"score"'),
        (["note_text", "text"], {}, "text_column"),
    ],
)
def test_a_missing_or_ambiguous_column_is_named(tagger, columns, options, message):
    with pytest.raises(axiomine.AxiomineError, match=message):
        tagger.tag_frame(pandas.DataFrame([["1", "Toux."]], columns=columns), **options)
