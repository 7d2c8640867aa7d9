"""The parts of training that both tasks share."""

import json
from collections import Counter

import numpy as np
import pytest

from senttool.backend import Judgement
from senttool.bundle import open_bundle
from senttool.errors import InputError
from senttool.fields import Fields
from senttool.records import LABELS, Record
from senttool.seen import count_seen, text_hash
from senttool.training import run
from senttool.training.calibration import fit_calibration, probabilities
from senttool.training.data import load_examples
from senttool.training.examples import Example, Target
from senttool.training.splits import partition, split


def example(text, label="neutral", group=None):
    return Example(text, [Target((0, 1), label)], group=group)


def load(rows, task="absa"):
    notes = []
    records = [Record(row, "rows.jsonl", line) for line, row in enumerate(rows, 1)]
    return load_examples(records, Fields(), task, notes.append), notes


def test_aspect_rows_of_one_text_merge_and_the_later_label_wins():
    text = "Good soups, cold tea, more soup."
    labelled = [("soup", "negative"), ("tea", "negative"), ("soup", "positive"), ("cake", "positive")]
    examples, notes = load([{"text": text, "aspect": aspect, "label": label} for aspect, label in labelled])
    targets = [Target((5, 10), "positive"), Target((27, 31), "positive"), Target((17, 20), "negative")]
    assert examples == [Example(text, targets, complete=False)]
    assert "do not occur in their text (the first at rows.jsonl:4)" in notes[0]
    assert "two different labels" in notes[1]


def test_citation_rows_of_one_text_stay_apart():
    rows = [{"text": "A [1] beats [2].", "label": "p", "citing": 7}, {"text": "A [1] beats [2].", "label": "n"}]
    examples, _ = load(rows, "citation")
    assert [(one.targets[0].label, one.group) for one in examples] == [("positive", "7"), ("negative", None)]


def test_a_bad_record_stops_training_with_its_place():
    with pytest.raises(InputError, match=r"rows\.jsonl:2: "):
        load([{"text": "a", "label": "p"}, {"text": 5, "label": "p"}], "citation")


@pytest.mark.parametrize("seed", range(5))
def test_papers_and_equal_texts_stay_on_one_side(seed):
    examples = [example(f"text {at}", "negative" if at % 10 == 0 else "neutral", f"p{at // 3}") for at in range(300)]
    examples += [example(f"TEXT  {at}", group=f"other{at}") for at in range(0, 300, 7)]
    train, held_out = split(examples, seed)
    assert not {one.group for one in train} & {one.group for one in held_out}
    assert not {text_hash(one.text) for one in train} & {text_hash(one.text) for one in held_out}
    assert 0.12 < len(held_out) / len(examples) < 0.18
    assert 3 <= sum(one.targets[0].label == "negative" for one in held_out) <= 6
    assert held_out != split(examples, seed + 1)[1]


def test_long_papers_are_held_out_as_often_as_short_ones():
    examples = [example(f"long {at}", group=f"long{at // 15}") for at in range(1500)]
    examples += [example(f"short {at}", group=f"short{at}") for at in range(1500)]
    held_out = [one.text.split()[0] for seed in range(10) for one in split(examples, seed)[1]]
    assert 0.4 < held_out.count("long") / len(held_out) < 0.6


def test_tiny_data_and_a_single_paper_can_be_split():
    rows = [example(f"text {at}", "conflict" if at == 0 else "neutral", "one paper") for at in range(20)]
    assert [len(split(rows[:size], 0)[1]) for size in (2, 5, 20)] == [1, 1, 3]
    assert all(rows[0] in split(rows, seed)[0] for seed in range(10))
    assert set(Counter(partition(rows[5:], [0.2] * 5, 0)).values()) == {3}
    with pytest.raises(InputError, match="too few"):
        split([example("same"), example("Same")], 0)


def drawn_answers(rows, strength):
    """Calibrated logits, and labels drawn from them, in which the last class is much the commonest."""
    chance = np.random.default_rng(0)
    logits = strength * chance.normal(size=(rows, 3)) + [0, -0.5, 2.5]
    return logits, (logits + chance.gumbel(size=logits.shape)).argmax(axis=1)


def test_the_temperature_undoes_overconfidence():
    logits, labels = drawn_answers(2000, 2)
    assert fit_calibration(4 * logits, labels, tune_bias=False) == {
        "temperature": pytest.approx(4, rel=0.1),
        "bias": [0, 0, 0],
    }


@pytest.mark.parametrize("strength", [0.3, 1.0])
def test_biases_favour_rare_classes_but_keep_the_baseline_accuracy(strength):
    logits, labels = drawn_answers(800, strength)
    calibration = fit_calibration(logits, labels, tune_bias=True)
    predicted = probabilities(logits, calibration).argmax(axis=1)
    assert np.sum(predicted == labels) >= np.sum(labels == 2)
    assert np.sum(predicted != 2) >= np.sum(logits.argmax(axis=1) != 2)
    assert max(calibration["bias"]) > calibration["bias"][2] == 0


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_a_handful_of_rows_barely_moves_the_calibration(rows):
    calibration = fit_calibration(np.eye(3)[:rows], np.arange(rows), tune_bias=True)
    assert 0.6 < calibration["temperature"] <= 1
    assert calibration["bias"] == [0, 0, 0]


class FirstLetterBackend:
    """Finds one aspect, the first letter, and calls every aspect positive."""

    def judge(self, requests):
        return [[Judgement(span, [1, 0, 0, 0]) for span in spans or [(0, 1)]] for _, spans in requests]


@pytest.fixture
def train(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "load_backend", lambda bundle, batched: FirstLetterBackend())

    def trainer(train, held_out, folder):
        return {"backend": "test", "labels": list(LABELS["absa"]), "settings": {"texts": [one.text for one in train]}}

    def train(examples, validation, name="model", trainer=trainer, **more):
        notes = []
        arguments = {"force": True, "seed": 0, "notify": notes.append, **more}
        return run.train_model("absa", examples, validation, trainer, tmp_path / name, **arguments), notes

    return train


def test_only_placed_polarities_are_scored(train):
    spans = [(0, 1), (1, 2), (2, 3), (3, 4), None]
    targets = list(map(Target, spans, ["positive", "negative", "none", None, "negative"]))
    report, notes = train([example("ABCD"), example("other")], [Example("abcd", targets, complete=True)])
    assert (report["n"], report["accuracy"]) == (2, 0.5)
    assert report["found"]["spans"] == {"precision": 1, "recall": 1 / 3, "f1": 0.5}
    assert report["settings"]["texts"] == ["other"]
    assert "held-out part also chose" in report["notes"][0]
    assert "class negative has no example in the training part" in " ".join(notes)


def test_a_held_out_part_with_nothing_to_score_still_gives_a_model(train):
    report, notes = train([example("one")], [example("two", "none")])
    assert json.loads(json.dumps(report, allow_nan=False))["n"] == 0
    assert "only 0 labelled" in notes[-1]


def test_adapting_reports_before_and_inherits_seen_texts(train, tmp_path):
    train([example("old text")], [example("first check")], "old")
    report, _ = train([example("new text")], [example("Old  Text")], initial=open_bundle(tmp_path / "old"))
    assert report["before"]["accuracy"] == report["accuracy"] == 0
    assert "did not help" in report["notes"][1]
    assert "trained on 1 of the held-out texts" in report["notes"][2]
    assert count_seen(open_bundle(tmp_path / "model"), ["old text", "new text", "first check"]) == 2


@pytest.mark.parametrize(("items", "language", "inherits"), [(10, None, True), (200, "any", False)])
def test_adapting_keeps_the_language_and_on_few_rows_the_calibration(train, tmp_path, items, language, inherits):
    train([example("old")], [example("check", "positive")], "old", language="en")
    old = open_bundle(tmp_path / "old")
    train([example("new")], [example(f"mistake {at}") for at in range(items)], initial=old, language=language)
    meta = open_bundle(tmp_path / "model").meta
    assert (meta["calibration"] == old.meta["calibration"], "language" in meta) == (inherits, inherits)


def test_an_interrupted_training_leaves_the_older_model(train, tmp_path):
    def interrupted(train, held_out, folder):
        (folder / "weights").write_text("half")
        raise KeyboardInterrupt

    train([example("one")], [example("two")])
    fingerprint = open_bundle(tmp_path / "model").fingerprint
    with pytest.raises(KeyboardInterrupt):
        train([example("three")], [example("two")], trainer=interrupted)
    assert open_bundle(tmp_path / "model").fingerprint == fingerprint
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
