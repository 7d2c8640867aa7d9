"""The Python interface."""

import itertools
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from fake_model import reviews, write_model

import senttool


@pytest.fixture
def model(fake):
    return senttool.load(fake)


def test_it_answers_as_the_command_does(model, cli, fake):
    records = [*reviews(3), {"id": 3, "text": "good tea", "aspect": "tea"}]
    expected = cli("predict", "absa", "--model", fake, "--aspect", "--explain", stdin=records).records
    assert list(model.annotate(records, given=True, explain=True)) == expected
    assert "prediction" not in records[0]


def test_one_text(model):
    assert (model.task, model.labels[0]) == ("absa", "positive")
    assert [(item["term"], item["polarity"]) for item in model.predict("bad food and tea")] == [("food", "negative")]
    assert [item["term"] for item in model.predict("bad food and tea", "tea")] == ["tea"]
    assert model.predict("bad food", []) == []
    with pytest.raises(senttool.BadRecord):
        model.predict(["bad food"])


def test_texts_missing_values_and_bad_records(model):
    text, none, nan, bad = model.annotate(["good tea", None, float("nan"), {"text": ["a"]}], terms="tea")
    assert (text["text"], text["prediction"][0]["term"]) == ("good tea", "tea")
    assert none["prediction"][0]["term"] is nan["prediction"][0]["term"] is None
    assert bad["senttool_error"]["line"] == 4


def test_other_fields_may_hold_any_object(model):
    value = object()
    [record] = model.annotate([{"body": "food", 1: value}], text="body", into="found")
    assert record[1] is value
    assert record["found"][0]["field"] == "body"


def test_it_is_lazy(model):
    numbers = itertools.count()
    results = model.annotate(f"food {number}" for number in numbers)
    assert next(numbers) == 0
    assert next(results)["text"] == "food 1"
    assert next(numbers) < 1000


def test_inputs_are_read_in_the_calling_thread(model):
    rows = sqlite3.connect(":memory:").execute("select 'good food' union select 'bad service'")
    assert len(list(model.annotate(text for (text,) in rows))) == 2


@pytest.mark.parametrize("inputs", ["one text", {"text": "one record"}])
def test_a_single_input_is_not_taken_apart(model, inputs):
    with pytest.raises(TypeError, match="list"):
        model.annotate(inputs)


def test_wrong_usage_raises_at_the_call(model, tmp_path):
    with pytest.raises(senttool.ModelError):
        senttool.load(tmp_path / "absent")
    with pytest.raises(senttool.UsageError):
        model.annotate([], min_confidence=2)
    with pytest.raises(senttool.UsageError):
        senttool.load(write_model(tmp_path / "citations", "citation").path).annotate([], terms="x")


def test_a_script_with_workers_needs_no_main_guard(fake, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
        "import fake_model, senttool.api, senttool.predictor\n"
        "senttool.api.load_backend, senttool.predictor.Annotator = fake_model.FakeBackend, fake_model.FakeAnnotator\n"
        "print('started')\n"
        f"model = senttool.load({str(fake)!r})\n"
        "print(len(list(model.annotate(fake_model.reviews(2000), jobs=2))))\n"
        "unfinished = model.annotate(fake_model.reviews(2000), jobs=2)\n"
        "next(unfinished)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True, timeout=120)
    assert (done.stdout, done.stderr) == ("started\n2000\n", "")
