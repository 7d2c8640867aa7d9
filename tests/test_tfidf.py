"""The TF-IDF backend: its features and arrays against scikit-learn, its saved folders, and its explanations."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from citation_corpus import citation_rows, use_few_trees
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer

from senttool.backend import Request
from senttool.bundle import open_bundle, write_meta
from senttool.loading import load_backend
from senttool.tfidf.classifiers import fit_estimator, to_scorer
from senttool.tfidf.cues import CUES
from senttool.tfidf.features import Analyzer, Vectorizer
from senttool.tfidf.fitting import to_sparse
from senttool.tfidf.model import ARRAYS_FILE, Model
from senttool.tfidf.settings import Classifier
from senttool.tfidf.tokens import MAX_PASSAGE_TOKENS, token_spans, tokenize

MODELS = Path(__file__).parent / "fixtures" / "models"
FIXTURES = ["citation-linear", "citation-tree"]
DOCUMENTS = [tokenize(row["text"], None) for row in citation_rows()]
UNSEEN = [tokenize(text, None) for text in ("", "zzz", "the flawed flawed parser works well but is slow")]


def test_markers_are_masked_and_the_judged_one_stands_out():
    text = "Eﬃcient, unlike Lind (2004) and [1, 3]."
    marker = (text.index("3"), text.index("3") + 1)
    assert tokenize(text, marker) == ["efficient", ",", "unlike", "<cite>", "and", "<this>", "."]
    words = [text[start:end] for start, end in token_spans(text, marker)]
    assert words == ["Eﬃcient", ",", "unlike", "Lind (2004)", "and", "[1, 3]", "."]


@pytest.mark.parametrize("ngrams", [(1,), (2,), (1, 2)])
def test_vectors_equal_scikit_learns(ngrams):
    analyzer = Analyzer(ngrams, CUES)
    ours = Vectorizer.fit(analyzer, DOCUMENTS)
    vectors = to_sparse(ours.transform(DOCUMENTS + UNSEEN)).toarray()
    words = TfidfVectorizer(analyzer="word", tokenizer=list, preprocessor=list, token_pattern=None, sublinear_tf=True)
    words.set_params(ngram_range=(ngrams[0], ngrams[-1]))
    for theirs, length in ((words, 1), (TfidfVectorizer(analyzer=analyzer.cue_terms, sublinear_tf=True), 0.5)):
        expected = theirs.fit(DOCUMENTS).transform(DOCUMENTS + UNSEEN).toarray()
        columns = [ours.vocabulary.index(term) for term in theirs.get_feature_names_out()]
        np.testing.assert_allclose(vectors[:, columns], length * expected, atol=1e-6)


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("name", get_args(Classifier))
def test_saved_arrays_answer_as_the_estimator_does(name, class_count, tmp_path, monkeypatch):
    use_few_trees(monkeypatch)
    labels = ["positive", "negative", "neutral"][:class_count]
    classes = np.random.default_rng(0).integers(class_count, size=len(DOCUMENTS))
    vectorizer = Vectorizer.fit(Analyzer((1, 2), CUES), DOCUMENTS)
    estimator = fit_estimator(name, to_sparse(vectorizer.transform(DOCUMENTS)), classes, "balanced", 0)
    fitted = Model(labels, vectorizer, to_scorer(estimator))
    fitted.save(tmp_path)
    asked = DOCUMENTS[:10] + [tokens[2:] for tokens in DOCUMENTS] + UNSEEN
    logits = Model.load(write_meta(tmp_path, {"labels": labels})).logits(asked)
    np.testing.assert_array_equal(logits, fitted.logits(asked))

    vectors = to_sparse(vectorizer.transform(asked))
    if name in ("decision-tree", "random-forest", "extra-trees"):
        np.testing.assert_allclose(np.exp(logits) - 0.01, estimator.predict_proba(vectors), atol=1e-5)
    elif name in ("naive-bayes", "logistic-regression", "gradient-boosting"):
        np.testing.assert_allclose(softmax(logits, axis=1), estimator.predict_proba(vectors), atol=1e-5)
    elif name == "adaboost":
        np.testing.assert_array_equal(logits.argmax(axis=1), estimator.predict(vectors))
    else:
        members = getattr(estimator, "estimators_", [estimator])
        margins = np.mean([member.decision_function(vectors) for member in members], axis=0)
        np.testing.assert_allclose(logits[:, 1] if class_count == 2 else logits, margins, atol=1e-4)


@pytest.mark.parametrize("name", FIXTURES)
def test_a_folder_saved_by_the_first_release_gives_the_same_answers(cli, name):
    expected = MODELS / f"{name}.jsonl"
    result = cli("predict", "citation", expected, "--model", MODELS / name, "--into", "again", "--jobs", 1)
    assert {record["again"][0]["polarity"] for record in result.records} == {"positive", "negative", "neutral"}
    for record in result.records:
        assert record["again"][0]["scores"] == pytest.approx(record["prediction"][0]["scores"], abs=2e-4)


@pytest.mark.parametrize("name", FIXTURES)
def test_an_answer_does_not_depend_on_its_batch(name):
    backend = load_backend(open_bundle(MODELS / name))
    requests = [Request(text, [None]) for text in ["", *(row["text"] for row in citation_rows()[:20]), "Bad. " * 99]]
    assert backend.judge(requests, explain=True) == [backend.judge([one], explain=True)[0] for one in requests]
    assert backend.judge([]) == []


@pytest.mark.parametrize(
    ("name", "array", "damage"),
    [
        ("citation-tree", "left", np.zeros_like),
        ("citation-tree", "right", lambda right: right + 10**6),
        ("citation-tree", "term", lambda term: term - 10**6),
        ("citation-tree", "roots", lambda roots: roots[:0]),
        ("citation-tree", "values", lambda values: -values),
        ("citation-linear", "weights", lambda weights: weights[:, 1:]),
        ("citation-linear", "intercept", lambda intercept: intercept * np.nan),
        ("citation-linear", "idf", lambda idf: idf.astype(object)),
    ],
)
def test_wrong_arrays_are_refused_even_with_a_right_checksum(cli, tmp_path, name, array, damage):
    folder = shutil.copytree(MODELS / name, tmp_path / name)
    with np.load(folder / ARRAYS_FILE) as saved:
        arrays = {**saved, array: damage(saved[array])}
    np.savez(folder / ARRAYS_FILE, **arrays)
    write_meta(folder, json.loads((folder / "meta.json").read_text()))
    result = cli("predict", "citation", "--model", folder, "--jobs", 1, stdin="It works [1].\n")
    assert (result.code, result.stdout) == (2, "")
    assert "is damaged" in result.stderr


@pytest.mark.parametrize("name", FIXTURES)
def test_explain_points_at_the_words_that_decide(cli, name):
    text = "The tagger of [4] is flawed and slow."
    (item,) = cli("predict", "citation", "--model", MODELS / name, "--explain", stdin=text).records[0]["prediction"]
    weights = {text[start:end]: weight for start, end, weight in item["attention"]}
    assert list(weights) == ["The", "tagger", "of", "[4]", "is", "flawed", "and", "slow", "."]
    assert max(weights, key=weights.get) in ("flawed", "slow")
    assert sum(weights.values()) == pytest.approx(1, abs=1e-3)


def test_a_long_text_is_judged_at_its_marker():
    backend = load_backend(open_bundle(MODELS / "citation-linear"))
    filler, last = "The index of [1] works remarkably well. " * 200, "The tagger of [4] is flawed and slow."
    marker = (len(filler) + 14, len(filler) + 17)
    (long,), (short,) = backend.judge([Request(filler + last, [marker]), Request(last, [(14, 17)])], explain=True)
    assert long.logits == short.logits
    assert long.attention == [
        (start + len(filler), end + len(filler), weight) for start, end, weight in short.attention
    ]


def test_explaining_a_text_without_full_stops_is_linear(monkeypatch):
    backend = load_backend(open_bundle(MODELS / "citation-linear"))
    lengths, terms = [], Analyzer.terms
    monkeypatch.setattr(Analyzer, "terms", lambda self, tokens: lengths.append(len(tokens)) or terms(self, tokens))
    ((judgement,),) = backend.judge([Request("the parser works " * 300, [None])], explain=True)
    assert len(judgement.attention) == 900
    assert sum(lengths) <= 900 * MAX_PASSAGE_TOKENS


def test_predicting_imports_neither_scikit_learn_nor_scipy():
    code = "import sys, senttool.tfidf.loading; print({'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_shipped_model_is_small_and_judges_plain_cases(cli):
    texts = {
        "Our results are consistent with those of previous studies [3].": "positive",
        "Unfortunately, the parser of Lind (2004) cannot handle long sentences.": "negative",
        "The corpus was tokenized as in Lind et al. (2004).": "neutral",
    }
    result = cli("predict", "citation", "--model", "tfidf", stdin="\n".join(texts))
    assert {record["text"]: record["prediction"][0]["polarity"] for record in result.records} == texts
    bundle = open_bundle("tfidf")
    assert bundle.meta["language"] == "en"
    assert sum(path.stat().st_size for path in bundle.path.iterdir()) <= 2_000_000
