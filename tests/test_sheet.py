"""Predictions as CSV, and back."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from predicted import FAILED, SKIPPED, absent, item, review

from senttool.fields import Fields
from senttool.readers import read_records
from senttool.sheet import guard_cell, unguard_cell

MEAL = review("Fair price, poor service.", ("price", "positive", "Fair"), ("service", "negative", "poor"), id=1)


def sheet(cli, *records):
    data = cli("show", "--format", "csv", stdin=list(records)).stdout_bytes
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def save(rows, path):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_row_for_each_item_and_for_each_record_without_any(cli):
    rows = sheet(cli, MEAL, review("Hello.", id=2), FAILED, SKIPPED)
    assert [(row["id"], row["prediction_term"], row["prediction_polarity"]) for row in rows] == [
        ("1", "price", "positive"),
        ("1", "service", "negative"),
        ("2", "", ""),
        ("", "", ""),
        ("", "", ""),
    ]
    header = list(rows[0])
    assert header[:2] == ["id", "text"] and all(name.startswith("prediction_") for name in header[2:-1])
    assert header[-1] == "label" and not any(row["label"] for row in rows)
    assert "{oops" in rows[3]["prediction_error"] and rows[4]["prediction_skipped"] == "not English"


def test_no_column_is_lost(cli):
    late = review("Hello.", shop={"name": "A", "tags": ["x"]}, Label="5", input_Label="6", prediction_term="mine")
    row = sheet(cli, MEAL, late)[-1]
    assert (row["shop.name"], row["shop.tags"], row["input_prediction_term"]) == ("A", '["x"]', "mine")
    assert (row["input_input_Label"], row["input_Label"], row["label"]) == ("5", "6", "")


@pytest.mark.parametrize("value", ["=1+1", "+A1", "-2+3", "@x", " =x", "\t1", "007", 12345678901234567890, 10**25])
def test_formulas_and_long_numbers_are_kept_as_text(cli, value):
    row = sheet(cli, review("Hello.", **{"=name": value}))[0]
    assert row["'=name"] == f"'{value}"


@pytest.mark.parametrize("value", [-5, "-5", "+3.5", -1.5e-9, "-1,5", 0, "0.5", "it's", "'tis"])
def test_numbers_and_ordinary_words_are_untouched(cli, value):
    assert sheet(cli, review("Hello.", value=value))[0]["value"] == str(value)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"'=+-@ \t\r\n07.($a", "true"]), max_size=5).map("".join), st.booleans())
def test_a_guard_is_always_undone(text, verbatim):
    assert unguard_cell(guard_cell(text, verbatim=verbatim)) == text


@pytest.mark.parametrize(
    "start", ["=", "+1 ", "- ", "@a ", "'=", "😀👍🏽\n", "a\r\nb\r\n\r\n", "a\r\nb\n", '"x", ', "  ", "\0"]
)
def test_a_corrected_row_is_training_data_with_its_offsets(cli, tmp_path, start):
    text = f"{start}the screen, the 4.50 screen"
    second = {"term": "screen", "start": len(text) - 6, "end": len(text), "polarity": "positive"}
    rows = sheet(cli, {"label": "5 stars", "text": text, "prediction": [item(text, "4.50", "neutral"), second]})
    assert rows[0]["prediction_term"] == "'4.50"
    rows[1] |= {"label": "Negative", "text": rows[1]["text"].replace("\r\n", "\n")}  # as LibreOffice saves it
    fields = Fields()
    untouched, corrected = read_records([str(save(rows, tmp_path / "fixed.csv"))])
    assert fields.gold(untouched, fields.texts(untouched), "absa") is None
    texts = fields.texts(corrected)
    (gold,) = fields.gold(corrected, texts, "absa")
    assert (gold.term, gold.label, gold.span) == ("screen", "negative", (len(texts[0].text) - 6, len(texts[0].text)))


def test_a_predicted_csv_gives_the_same_summary_as_its_records(cli, tmp_path):
    records = [MEAL, MEAL, review("Broke.", (None, "negative", "Broke")), review("Hello."), FAILED, SKIPPED]
    records = [{**record, "id": "a"} for record in [*records, {"text": "Hi.", "prediction": [absent("wifi")]}]]
    rows = sheet(cli, *records)
    direct, via_csv = cli("summarize", stdin=records), cli("summarize", save(rows, tmp_path / "p.csv"))
    assert (via_csv.records, via_csv.stderr) == (direct.records, direct.stderr)
    shuffled = cli("summarize", save(rows[::-1], tmp_path / "sorted.csv"))
    assert shuffled.code == 2 and "Sort them by prediction_record" in shuffled.stderr
