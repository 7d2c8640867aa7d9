import json
import random

import pytest
from tiny_encoder import TRAINING, toy_reviews, write_encoder

from senttool.atp import fitting
from senttool.atp.lessons import make_lessons
from senttool.atp.settings import Settings
from senttool.cli.main import run
from senttool.fields import Fields
from senttool.records import Record
from senttool.training.data import load_examples

QUICK = ("--epochs", 2, "--lstm-size", 8)


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def meta_of(folder):
    return json.loads((folder / "meta.json").read_text())


def as_rows(records):
    return [
        {"text": r["text"], "aspect": r["aspects"][0]["term"], "label": r["aspects"][0]["polarity"]} for r in records
    ]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def model(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("toy")
    rehearsal = write_jsonl(folder / "rehearsal.jsonl", toy_reviews(300, seed=5))
    data = write_jsonl(folder / "data.jsonl", toy_reviews(600))
    options = ("--encoder", encoder, "--rehearsal", rehearsal, "--output", folder / "model", *TRAINING)
    assert run(["train", "absa", str(data), *map(str, options)]) == 0
    return folder / "model"


def test_a_trained_model_finds_aspects_polarities_and_opinions(cli, model):
    records = toy_reviews(20, seed=1)
    result = cli("predict", "absa", "--model", model, stdin=records)
    keys = ("term", "start", "end", "polarity", "opinions")
    found = [[{key: item[key] for key in keys} for item in record["prediction"]] for record in result.records]
    assert found == [record["aspects"] for record in records]


def test_the_best_epoch_is_kept_and_the_folder_is_plain_data(model):
    meta = meta_of(model)
    totals = [sum(epoch.values()) for epoch in meta["training"]["epochs"]]
    assert totals[meta["training"]["best_epoch"] - 1] == max(totals) > totals[0]
    assert {path.suffix for path in model.iterdir()} == {".json", ".onnx", ".bin", ".txt"}


def test_the_same_seed_gives_the_same_model_even_after_an_interruption(cli, encoder, tmp_path, monkeypatch):
    def train(name, *options):
        arguments = ("--encoder", encoder, "--output", tmp_path / name, *QUICK, *options)
        return cli("train", "absa", *arguments, stdin=toy_reviews(60))

    def interrupt(self, *_):
        raise KeyboardInterrupt

    assert train("whole").code == train("other", "--seed", 1).code == 0
    checkpoint = ("--checkpoint", tmp_path / "checkpoint")
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(fitting.Fitting, "_end_epoch", interrupt)
        assert train("resumed", *checkpoint).code != 0
    assert not (tmp_path / "resumed").exists()
    assert "not a checkpoint of this data" in train("resumed", *checkpoint, "--seed", 1).stderr
    assert "going on from" in train("resumed", *checkpoint).stderr
    files = {name: meta_of(tmp_path / name)["files"] for name in ("whole", "resumed", "other")}
    assert files["whole"] == files["resumed"] != files["other"]


def test_adapting_learns_a_new_word_and_keeps_the_rest(cli, model, tmp_path):
    rng = random.Random(0)
    rows = [
        {"text": f"{opening}the {term} is monday{ending}", "aspect": term, "label": "neutral"}
        for term in ("price", "service", "food", "screen", "staff")
        for opening in ("", "we came and ", "and ", "but ")
        for ending in (".", f" and the battery life is {rng.choice(('good', 'bad'))}.")
    ]
    options = ("--init", model, "--output", tmp_path / "adapted", "--learning-rate", 0.01)
    (report,) = cli("train", "absa", *options, stdin=rows).records
    assert report["accuracy"] == 1 > report["before"]["accuracy"]
    records = toy_reviews(20, seed=2)
    predicted = cli("predict", "absa", "--model", tmp_path / "adapted", stdin=records).records
    assert [[(item["term"], item["polarity"]) for item in record["prediction"]] for record in predicted] == [
        [(aspect["term"], aspect["polarity"]) for aspect in record["aspects"]] for record in records
    ]


@pytest.mark.parametrize("task", ["absa", "citation"])
@pytest.mark.parametrize(("label", "taught"), [("positive", [0.75, 0.25]), ("negative", [0, 1])])
def test_scores_are_taught_unless_the_label_corrects_them(task, label, taught):
    gold = {"label": label, "scores": {"positive": 0.75, "negative": 0.25}}
    row = {"text": "fine soup", **(gold if task == "citation" else {"aspects": [{"term": "soup", **gold}]})}
    [lesson] = make_lessons(load_examples([Record(row, "-", 1)], Fields(), task, print), task, Settings())
    assert [classes[:2] for classes in lesson.classes] == [taught]


def test_a_model_that_never_saw_all_aspects_of_a_text_refuses_to_find_them(cli, encoder, tmp_path):
    rows = as_rows(toy_reviews(40))
    assert cli("train", "absa", "--encoder", encoder, "--output", tmp_path / "m", *QUICK, stdin=rows).code == 0
    assert cli("predict", "absa", "--aspect", "--model", tmp_path / "m", stdin=rows).code == 0
    result = cli("predict", "absa", "--model", tmp_path / "m", stdin=rows)
    assert result.code == 2
    assert "cannot find aspects" in result.stderr


def test_the_paper_recipe_encodes_each_sentence_once_and_can_be_overridden(cli, encoder, tmp_path, monkeypatch):
    from senttool.atp.encoders import TransformerEncoder

    read, original = [], TransformerEncoder.read
    monkeypatch.setattr(TransformerEncoder, "read", lambda self, batch: read.extend(batch) or original(self, batch))
    records = toy_reviews(40)
    options = ("--recipe", "paper", "--encoder", encoder, "--epochs", 3, "--output", tmp_path / "m")
    assert cli("train", "absa", *options, stdin=records).code == 0
    assert len(read) == len({record["text"] for record in records})
    settings = meta_of(tmp_path / "m")["settings"]
    paper = {"position": "dependency", "lstm_size": 150, "optimizer": "rmsprop", "batch_size": 128, "epochs": 3}
    assert settings.items() >= {**paper, "dropout": 0.5, "recurrent_dropout": 0.5, "freeze_encoder": True}.items()
    (record,) = cli(
        "predict", "absa", "--aspect=price", "--explain", "--model", tmp_path / "m", stdin="the price is good"
    ).records
    assert sum(weight for *_, weight in record["prediction"][0]["attention"]) == pytest.approx(1, abs=0.01)


def test_two_works_in_one_sentence_can_get_different_answers(cli, encoder, tmp_path):
    cues = {"negative": "unlike", "positive": "confirms", "neutral": "uses"}
    rows = []
    for paper in range(20):
        for first in cues:
            for second in cues:
                text = f"{cues[first]} [{paper + 1}] and {cues[second]} [99]"
                marker = text.index("[")
                rows.append({"text": text, "start": marker, "end": text.index("]") + 1, "label": first})
                rows.append({"text": text, "start": len(text) - 4, "end": len(text), "label": second})
    options = ("--classifier", "atp", "--encoder", encoder, "--epochs", 8, "--learning-rate", 0.005)
    assert cli("train", "citation", *options, "--output", tmp_path / "m", stdin=rows).code == 0
    records = cli("predict", "citation", "--model", tmp_path / "m", "--explain", stdin=rows[:18]).records
    assert [record["prediction"][0]["polarity"] for record in records] == [row["label"] for row in rows[:18]]
    start, end, _ = max(records[2]["prediction"][0]["attention"], key=lambda word: word[2])
    assert records[2]["text"][start:end] == "unlike"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--recipe", "paper"], "--elmo-options"),
        (["--init", "none", "--elmo-weights", "x"], "go with --encoder elmo"),
        (["--init", "shipped", "--position", "none"], "--position asks for a new network"),
        (["--init", "nowhere"], "not a model folder"),
        (["--encoder", "./no/such/encoder"], "cannot load the encoder"),
        (["--device", "cuda"], "--device cuda needs"),
    ],
)
def test_options_that_cannot_work_are_refused(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    result = cli("train", "absa", *options, "--output", tmp_path / "m", stdin=toy_reviews(30))
    assert result.code == 2
    assert message in result.stderr
    assert not (tmp_path / "m").exists()
