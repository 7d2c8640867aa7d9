"""`senttool train citation`, as a user runs it."""

import json
from pathlib import Path
from typing import get_args

import pytest
from citation_corpus import citation_rows, use_few_trees
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler

from senttool.bundle import open_bundle
from senttool.seen import Seen
from senttool.tfidf import compare
from senttool.tfidf.settings import Classifier

ROWS = citation_rows()


@pytest.fixture
def train(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def train(options="", rows=ROWS, **more):
        return cli("train", "citation", *options.split(), stdin=rows, **more)

    return train


def test_the_contracts_line_trains_a_model_that_predicts(cli, train):
    result = train("--sampling smote --ngrams 1,2")
    (report,) = result.records
    assert (result.code, report["accuracy"], report["macro_f1"]) == (0, 1, 1)
    assert report["n"] + report["data"]["train"]["examples"] == len(ROWS)
    assert result.stderr.endswith("senttool predict citation --model ./citation-model FILE\n")
    predicted = cli("predict", "citation", "--model", "./citation-model", "--jobs", 1, stdin=ROWS).records
    assert [record["prediction"][0]["polarity"] for record in predicted] == [row["label"] for row in ROWS]


@pytest.mark.parametrize("sampling", ["undersample", "smote"])
@pytest.mark.parametrize("classifier", get_args(Classifier))
def test_every_classifier_learns_from_every_sampler(train, classifier, sampling, monkeypatch):
    use_few_trees(monkeypatch)
    (report,) = train(f"--classifier {classifier} --sampling {sampling} --class-weight none --ngrams 1").records
    assert report["macro_f1"] > 0.6
    assert (report["settings"]["classifier"], report["settings"]["sampling"]) == (classifier, sampling)


@pytest.mark.parametrize(("sampling", "sampler"), [("smote", SMOTE), ("undersample", RandomUnderSampler)])
def test_no_held_out_row_reaches_the_vocabulary_or_the_sampler(train, monkeypatch, sampling, sampler):
    sampled, resample = [], sampler.fit_resample
    monkeypatch.setattr(sampler, "fit_resample", lambda self, x, y: sampled.append(x) or resample(self, x, y))
    (report,) = train(f"--sampling {sampling} --ngrams 1").records
    seen = Seen(open_bundle(Path("citation-model")))
    trained = [row for row in ROWS if row["text"] in seen]
    held_out = [row for row in ROWS if row["text"] not in seen]
    assert len(held_out) == report["n"] > 0
    assert not {row["citing"] for row in trained} & {row["citing"] for row in held_out}
    vocabulary = json.loads(Path("citation-model/tfidf.json").read_text())["vocabulary"]
    own_words = [row["text"].split()[1] for row in trained]
    assert {term for term in vocabulary if term.startswith("site")} == set(own_words)
    (vectors,) = sampled
    assert vectors.shape[0] == len(trained)
    assert vectors[:, [vocabulary.index(word) for word in own_words]].diagonal().all()


def test_no_fold_and_no_held_out_row_leaks_into_a_comparison(train, monkeypatch):
    tried, fit_and_answer = [], compare._try
    monkeypatch.setattr(compare, "_try", lambda *fold: tried.append(fold) or fit_and_answer(*fold))
    train("--compare --classifier svm --sampling smote --folds 3 --jobs 1")
    seen = Seen(open_bundle(Path("citation-model")))
    training_words = {row["text"].split()[1] for row in ROWS if row["text"] in seen}
    assert len(tried) == 3
    for data, tested, *_ in tried:
        known = {term for term in data.vectorizer.vocabulary if term.startswith("site") and " " not in term}
        assert known == training_words - {example.text.split()[1] for example in tested} != training_words


def test_compare_ranks_and_saves_the_best_whatever_the_jobs(train):
    options = "--compare --classifier naive-bayes --classifier svm --folds 2 --force"
    (report,) = train(f"{options} --jobs 2").records
    rows = report["comparison"]["rows"]
    assert len(rows) == 2 * 3 + 1
    assert [row["macro_f1"] for row in rows] == sorted((row["macro_f1"] for row in rows), reverse=True)
    assert rows[-1]["classifier"] == "always-neutral"
    settings = open_bundle(Path("citation-model")).meta["settings"]
    assert (settings["classifier"], settings["sampling"]) == (rows[0]["classifier"], rows[0]["sampling"])
    drawn = train(f"{options} --jobs 1", terminal=["stdout"]).stdout
    assert all(f"{row['macro_f1']:.3f} ± {row['macro_f1_sd']:.3f}" in drawn for row in rows)
    assert "baseline" in drawn


@pytest.mark.parametrize("options", ["", "--folds 2 --jobs 1"])
def test_a_refit_learns_every_row_but_reports_the_first_fit(train, options):
    (first,), (refitted,) = (train(f"{options} {more}").records for more in ("--output first", "--refit"))
    assert refitted["calibration_error"] == first["calibration_error"]
    assert "scores of the first fit" in refitted["notes"][-1]
    assert any("held-out part also chose" in note for note in first["notes"]) == (not options)
    seen = Seen(open_bundle(Path("citation-model")))
    vocabulary = json.loads(Path("citation-model/tfidf.json").read_text())["vocabulary"]
    assert all(row["text"] in seen and row["text"].split()[1] in vocabulary for row in ROWS)


def test_a_seed_fixes_the_model(train):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(f"--classifier sgd --sampling smote --seed {seed} --output {name}")
    a, b, c = (Path(name, "tfidf.npz").read_bytes() for name in "abc")
    assert a == b != c


def test_two_classes_and_a_validation_file(cli, train):
    rows = citation_rows(negative=0)
    Path("check.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[:12]))
    result = train("--validation check.jsonl --no-cues", rows)
    assert (result.records[0]["n"], result.records[0]["data"]["train"]["examples"]) == (12, len(rows) - 12)
    assert "left out 12 training" in result.stderr
    (record,) = cli("predict", "citation", "--model", "citation-model", "--explain", stdin=rows[:1]).records
    assert list(record["prediction"][0]["scores"]) == ["positive", "neutral"]


def test_a_small_class_is_named(train):
    result = train("--sampling smote", citation_rows(negative=3))
    assert result.code == 0
    assert "the class negative has only 3 training example(s), so SMOTE" in result.stderr
    assert "the class negative (3 training example(s)) has none held out" in result.stderr


@pytest.mark.parametrize(
    ("options", "rows", "message"),
    [
        ("--sampling smote", citation_rows(negative=1), "the class negative has only 1"),
        ("--compare --jobs 1", citation_rows(negative=1), "the class negative is too small"),
        ("", citation_rows(0, 0), "only the class neutral"),
        ("", [*ROWS, {"text": "x", "label": "superb"}], "<stdin>:69: "),
        ("", [{"text": "x"}], "no labelled rows"),
        ("", [{**row, "label": int(row["label"] == "positive")} for row in ROWS], "--labels"),
        ("--ngrams 0,9", ROWS, "--ngrams 0,9"),
        ("--classifier svm --classifier sgd", ROWS, "--compare"),
        ("--epochs 2", ROWS, "--classifier atp"),
        ("--classifier atp --sampling smote", ROWS, "--sampling applies only"),
        ("--validation -", ROWS, "stdin can be read only once"),
    ],
)
def test_what_cannot_be_trained_gets_a_message_and_no_folder(train, tmp_path, options, rows, message):
    result = train(options, rows)
    assert (result.code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in result.stderr


def test_only_a_model_is_replaced_and_only_with_force(train):
    Path("notes").mkdir()
    Path("notes/mine.txt").write_text("keep")
    assert [train(options).code for options in ("", "", "--force", "--output notes --force")] == [0, 2, 0, 2]
    Path("citation-model/rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    assert "holds an input" in train("citation-model/rows.jsonl --force").stderr
    assert Path("notes/mine.txt").exists() and Path("citation-model/rows.jsonl").exists()
