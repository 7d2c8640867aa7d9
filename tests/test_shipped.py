"""The shipped networks, through the command, on the inputs that users bring."""

import json
from pathlib import Path

import pytest

from senttool.bundle import SHIPPED, open_bundle

ROOT = Path(__file__).parents[1]
SAVED = ROOT / "tests/fixtures/models"
CONTRAST = "The price is reasonable although the service is poor."


@pytest.fixture
def predict(cli):
    """The items for each text or record, once their offsets are checked."""

    def run(inputs, *options, task="absa"):
        records = [{"text": one} if isinstance(one, str) else one for one in inputs]
        result = cli("predict", task, "--jobs", 1, *options, stdin=records)
        assert result.code == 0, result.stderr
        for record in result.records:
            for item in record["prediction"]:
                for span in filter(lambda span: span["term"], (item, *(item.get("opinions") or ()))):
                    assert record["text"][span["start"] : span["end"]] == span["term"]
        return [record["prediction"] for record in result.records]

    return run


def verdicts(items):
    return [(item["term"] and item["term"].lower(), item["polarity"]) for item in items]


def test_two_aspects_in_a_sentence_get_their_own_answers(predict):
    [found] = predict([CONTRAST])
    [given] = predict([{"text": CONTRAST, "aspects": ["price", "service"]}], "--aspect")
    assert verdicts(found) == verdicts(given) == [("price", "positive"), ("service", "negative")]
    assert [[opinion["term"] for opinion in item["opinions"]] for item in found] == [["reasonable"], ["poor"]]


def test_a_complaint_that_names_no_aspect_gets_an_item(predict):
    [items] = predict(["Stopped working after two days."])
    assert set(verdicts(items)) == {(None, "negative")}


@pytest.mark.parametrize(
    "text",
    [
        "THE FOOD WAS GREAT BUT THE SERVICE WAS TERRIBLE",
        "The food was great.The service was terrible.",
        "The food was great<br /><br />The service was terrible",
        "😍👨‍👩‍👧 The food was great 😋 but the service was terrible 😡",
        "The\u00a0food\u00a0was\u00a0“great”, but the service wasn’t good.",
        "At the cafe\u0301 the food was great\r\nthe service was terrible",
    ],
)
def test_untidy_text_gets_the_clean_answer(predict, text):
    [items] = predict([text])
    assert {("food", "positive"), ("service", "negative")} <= set(verdicts(items))


@pytest.mark.parametrize("stop", [".", ""])
def test_a_long_review_is_judged_to_its_end(predict, stop):
    text = f"The food was great{stop} " * 5600 + "but the waiter was very rude."
    [items] = predict([text])
    assert len(text) > 100_000 and len(items) > 5000
    assert verdicts(items)[-1] == ("waiter", "negative")


def test_neighbours_and_workers_change_no_byte(cli):
    lines = (ROOT / "examples/reviews.jsonl").read_bytes().splitlines(keepends=True)
    together = cli("predict", "absa", "--explain", "--jobs", 1, stdin=b"".join(lines))
    reversed_ = cli("predict", "absa", "--explain", "--jobs", 2, stdin=b"".join(reversed(lines)))
    assert together.stdout_bytes.splitlines() == reversed_.stdout_bytes.splitlines()[::-1]
    assert len(together.records) == len(lines)


def test_two_works_in_one_sentence_get_their_own_answers(predict):
    text = "Our findings agree with those of Lee et al. [3], but contradict the results of Kim et al. [4]."
    records = [{"text": text, "start": text.index(mark), "end": text.index(mark) + 3} for mark in ("[3]", "[4]")]
    first, second, whole = predict([*records, "We tokenised the corpus as in [5]."], task="citation")
    assert verdicts(first + second + whole) == [("[3]", "positive"), ("[4]", "negative"), (None, "neutral")]


def test_training_starts_from_the_shipped_model_offline(cli, predict, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    result = cli("train", "absa", ROOT / "examples/labelled-reviews.csv", "--epochs", 1, "--output", tmp_path / "own")
    assert result.code == 0 and "accuracy" in result.records[0]["before"]
    meta = json.loads((tmp_path / "own/meta.json").read_text())
    assert meta["training"]["started_from"] == open_bundle(None, "absa").fingerprint
    assert verdicts(*predict([CONTRAST], "--model", tmp_path / "own")) == [
        ("price", "positive"),
        ("service", "negative"),
    ]


def test_an_aspect_folder_saved_by_the_first_release_gives_the_same_answers(predict):
    saved = [json.loads(line) for line in (SAVED / "aspect.jsonl").read_text().splitlines()]
    answers = predict([record["text"] for record in saved], "--model", SAVED / "aspect")
    assert {item["polarity"] for items in answers for item in items} == {"positive", "negative"}
    for record, items in zip(saved, answers, strict=True):
        for before, now in zip(record["prediction"], items, strict=True):
            assert (now["term"], now["opinions"]) == (before["term"], before["opinions"])
            assert now["scores"] == pytest.approx(before["scores"], abs=0.01)


def test_the_shipped_models_fit_their_budget_and_have_cards():
    assert sum(path.stat().st_size for path in (ROOT / "models").rglob("*") if path.is_file()) <= 55e6
    assert all((ROOT / "models" / name / "README.md").exists() for names in SHIPPED.values() for name in names)
