"""A model on ELMo, from `train` to `predict` and `eval`."""

import json
import shutil
from itertools import product

from elmo_weights import write_elmo

from senttool.atp.elmo import Elmo

OPINIONS = {"great": "positive", "lovely": "positive", "awful": "negative", "dirty": "negative"}
ROWS = [
    {"text": f"{lead} {thing} was {opinion}", "aspect": thing, "label": label}
    for lead, thing, (opinion, label) in product(("The", "Our"), ("soup", "room", "pool", "bed"), OPINIONS.items())
]


def test_the_model_learns_stands_alone_and_ignores_neighbours(cli, tmp_path, monkeypatch):
    options, weights = write_elmo(tmp_path / "elmo", scale=2)  # Smaller weights give all words like vectors.
    read, layers = [], Elmo.layers
    monkeypatch.setattr(Elmo, "layers", lambda self, sentences: read.extend(sentences) or layers(self, sentences))
    files = ("--elmo-options", options, "--elmo-weights", weights, "--output", tmp_path / "trained")
    tuning = ("--epochs", 12, "--batch-size", 8, "--lstm-size", 16, "--learning-rate", 0.01, "--dropout", 0)
    trained = cli("train", "absa", "--encoder", "elmo", *files, *tuning, stdin=ROWS)
    assert trained.code == 0, trained.stderr
    assert len(read) < 2 * len(ROWS)  # The frozen layers are not computed again in each epoch.

    shutil.rmtree(tmp_path / "elmo")
    model = ("--model", (tmp_path / "trained").rename(tmp_path / "moved"))
    scored = cli("eval", "absa", *model, stdin=ROWS)
    assert scored.code == 0, scored.stderr
    assert json.loads(scored.stdout)["accuracy"] > 0.9
    forward, backward = (
        cli("predict", "absa", "--aspect", "--explain", "--jobs", 1, *model, stdin=rows) for rows in (ROWS, ROWS[::-1])
    )
    assert forward.stdout.splitlines() == backward.stdout.splitlines()[::-1]
    attention = forward.records[0]["prediction"][0]["attention"]
    assert [word[:2] for word in attention] == [[0, 3], [4, 8], [9, 12], [13, 18]]
    assert abs(sum(word[2] for word in attention) - 1) < 0.001


def test_the_papers_recipe_runs_on_tree_distances(cli, tmp_path):
    options, weights = write_elmo(tmp_path)
    files = ("--elmo-options", options, "--elmo-weights", weights, "--output", tmp_path / "model")
    assert cli("train", "absa", "--recipe", "paper", "--epochs", 1, *files, stdin=ROWS).code == 0
    settings = json.loads((tmp_path / "model" / "meta.json").read_bytes())["settings"]
    assert (settings["encoder"], settings["position"]) == ("elmo", "dependency")
    predicted = cli("predict", "absa", "--aspect", "--model", tmp_path / "model", stdin=ROWS[:1])
    assert predicted.records[0]["prediction"][0]["polarity"] in ("positive", "negative", "neutral", "conflict")


def test_a_truncated_download_leaves_no_model(cli, tmp_path):
    options, weights = write_elmo(tmp_path)
    weights.write_bytes(weights.read_bytes()[:5000])
    files = ("--elmo-options", options, "--elmo-weights", weights, "--output", tmp_path / "model")
    result = cli("train", "absa", "--encoder", "elmo", *files, stdin=ROWS)
    assert result.code == 2
    assert "truncated or damaged" in result.stderr
    assert not (tmp_path / "model").exists()
