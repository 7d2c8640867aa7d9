"""`senttool predict` as its contract describes it, with a fake model."""

import json
import math
import subprocess
import sys

import pytest
from fake_model import reviews, write_model

from senttool.version import VERSION

FRENCH = "Je ne suis pas content de cette batterie, elle ne tient pas la charge et le service est très mauvais."


@pytest.fixture
def absa(cli, fake):
    return lambda *arguments, **streams: cli("predict", "absa", "--model", fake, *arguments, **streams)


@pytest.fixture
def citation(cli, fake, tmp_path):
    model = write_model(tmp_path / "citations", "citation").path
    return lambda *arguments, **streams: cli("predict", "citation", "--model", model, *arguments, **streams)


def places(record, *keys):
    return [tuple(item.get(key) for key in keys) for item in record["prediction"]]


def test_found_aspects_join_a_line_that_is_otherwise_the_same_bytes(absa):
    line = '{"id": 12345678901234567890123, "price": 1.50, "text": "😀 good food and service"'
    result = absa(stdin=line + "}\n")
    assert (result.code, result.stderr) == (0, "")
    assert result.stdout.startswith(line + ',"prediction":')
    assert places(result.records[0], "term", "start", "end", "polarity", "aspect_confidence") == [
        ("food", 7, 11, "positive", 0.75),
        ("service", 16, 23, "positive", 0.75),
    ]


def test_scores_follow_the_stored_calibration(absa, fake):
    record = [{"text": "good food"}]
    plain = absa(stdin=record).records[0]["prediction"][0]
    write_model(fake, calibration={"temperature": 2.0, "bias": [0, 6, 0, 0]})
    item = absa(stdin=record).records[0]["prediction"][0]
    assert (plain["polarity"], item["polarity"]) == ("positive", "negative")
    assert item["confidence"] == item["scores"]["negative"]
    assert item["scores"]["negative"] / item["scores"]["positive"] == pytest.approx(math.e, abs=0.01)
    assert sum(item["scores"].values()) == pytest.approx(1, abs=0.001)


def test_a_bare_aspect_flag_uses_what_each_record_names(absa):
    text = "good food, and the waiters"
    result = absa(
        "--aspect",
        stdin=[
            {"text": text, "aspect": "Waiter"},
            {"text": text, "aspects": ["waiters", {"term": "food", "start": 5, "end": 9}, "wine"]},
            {"text": text, "aspects": []},
            {"text": text},
        ],
    )
    assert [places(record, "term", "query") for record in result.records] == [
        [("waiters", "Waiter")],
        [("waiters", "waiters"), ("food", "food"), (None, "wine")],
        [],
        [("food", None)],
    ]
    assert result.code == 0
    assert "1 record named no aspects" in result.stderr


def test_named_aspects_are_ignored_without_the_flag(absa):
    assert places(absa(stdin=[{"text": "food, wine", "aspect": "wine"}]).records[0], "term") == [("food",)]


def test_each_occurrence_of_a_term_gets_an_item_and_an_absent_term_gets_nulls(absa):
    [record] = absa("--aspect", "key", "--aspect", "fan", stdin=[{"text": "Keys: one key on the keyboard"}]).records
    assert places(record, "term", "start", "query")[:2] == [("Keys", 0, "key"), ("key", 10, "key")]
    nulls = dict.fromkeys(["term", "start", "end", "polarity", "confidence", "scores"])
    assert record["prediction"][2:] == [{**nulls, "query": "fan"}]


def test_terms_add_to_the_named_aspects(absa):
    result = absa("--aspect", "--aspect=wine", stdin=[{"text": "food, wine, tea", "aspect": "tea"}])
    assert places(result.records[0], "term") == [("tea",), ("wine",)]


def test_what_follows_the_aspect_flag(absa, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = {"text": "tea and node.js in notes.txt on the menu", "aspect": "tea"}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    (tmp_path / "menu").mkdir()
    for arguments, term in [
        (["--aspect", "in.jsonl"], "tea"),
        (["--aspect", "-"], "tea"),
        (["--aspect", "--explain"], "tea"),
        (["--aspect", "menu"], "menu"),
        (["--aspect", "node.js"], "node.js"),
        (["--aspect=notes.txt"], "notes.txt"),
        (["--aspect=in.jsonl"], "in.jsonl"),
    ]:
        assert places(absa(*arguments, stdin=[record]).records[0], "query") == [(term,)]
    missing = absa("--aspect", "notes.txt", stdin=[record])
    assert (missing.code, missing.stdout) == (2, "")
    assert "--aspect=notes.txt" in missing.stderr


def test_each_item_says_its_field(absa):
    record = {"title": "bad screen", "review": {"body": "good battery, good screen"}}
    fields = ["--text", "title", "--text", "review.body"]
    assert places(absa(*fields, stdin=[record]).records[0], "field", "term", "polarity") == [
        ("title", "screen", "negative"),
        ("review.body", "battery", "positive"),
        ("review.body", "screen", "positive"),
    ]
    asked = absa(*fields, "--aspect", "battery", "--aspect", "screen", "--aspect", "fan", stdin=[record]).records[0]
    assert asked["prediction"].pop()["field"] is None
    assert places(asked, "field", "start", "polarity") == [
        ("review.body", 5, "positive"),
        ("title", 4, "negative"),
        ("review.body", 19, "positive"),
    ]


def test_equal_texts_in_two_fields_stay_apart(absa):
    result = absa("--text", "a", "--text", "b", "--aspect", "food", stdin=[{"a": "food", "b": "food"}])
    assert places(result.records[0], "field") == [("a",), ("b",)]


def test_empty_and_null_texts_are_not_errors(absa):
    result = absa("--aspect", stdin=[{"text": ""}, {"text": None, "aspect": "food"}, {"text": " \n"}])
    assert result.code == 0
    assert [places(record, "term", "query") for record in result.records] == [[], [(None, "food")], []]


def test_a_bad_record_keeps_its_place(absa):
    lines = [
        '{"text": "good food"}',
        '{"text": "bro',
        '{"text": "good food", "aspects": [{"term": "food", "start": 0, "end": 4}]}',
        '{"text": "bad food"}',
    ]
    result = absa("--aspect", stdin="\n".join(lines))
    assert result.code == 1
    assert [record.get("senttool_error", {}).get("line") for record in result.records] == [None, 2, 3, None]
    assert ["prediction" in record for record in result.records] == [True, False, False, True]
    assert ":2: " in result.stderr
    assert "2 of 4 records" in result.stderr
    again = absa("--into", "second", stdin=result.stdout)
    assert again.stdout.splitlines()[1:3] == result.stdout.splitlines()[1:3]
    assert (again.code, again.stderr.count("\n")) == (1, 1)


def test_the_output_key_is_never_overwritten(absa):
    record = {"text": "good food", "prediction": "mine"}
    refused, moved = absa(stdin=[record]), absa("--into", "ours", stdin=[record])
    assert refused.code == 1
    assert "--into" in refused.stderr
    assert refused.records[0]["prediction"] == moved.records[0]["prediction"] == "mine"
    assert moved.records[0]["ours"][0]["term"] == "food"


def test_explain_confidence_and_threshold(absa):
    records = [{"text": "good food"}, {"text": "some food"}]
    sure, doubtful = (
        record["prediction"][0] for record in absa("--explain", "--min-confidence", "0.8", stdin=records).records
    )
    assert sure["attention"] == [[0, 4, 0.3333], [5, 9, 0.3333]]
    assert (sure["polarity"], doubtful["polarity"], doubtful["term"]) == ("positive", None, "food")
    assert absa("--aspect-threshold", "0.9", stdin=records).records[0]["prediction"] == []


def test_foreign_text_is_skipped_only_by_an_english_model(absa, fake):
    records = [{"text": FRENCH, "aspect": "service"}]
    skipped = absa("--aspect", stdin=records)
    assert skipped.code == 0
    assert skipped.records[0]["senttool_skipped"] == "not English"
    assert places(skipped.records[0], "term", "polarity") == [("service", None)]
    assert "--language any" in skipped.stderr
    judged = absa("--aspect", "--language", "any", stdin=records)
    assert places(judged.records[0], "polarity") == [("neutral",)]
    write_model(fake, language=None)
    assert absa("--aspect", stdin=records).stdout == judged.stdout


def test_a_citation_gets_one_item(citation):
    result = citation(stdin=[{"text": "A good tool [3].", "start": 12, "end": 15}, {"text": "bad"}, {"text": ""}])
    assert [places(record, "term", "polarity") for record in result.records] == [
        [("[3]", "positive")],
        [(None, "negative")],
        [(None, None)],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-confidence", "80"], "0 to 1"),
        (["--min-confidence", "nan"], "0 to 1"),
        (["--jobs", "0"], "--jobs"),
        (["--aspect="], "empty term"),
        (["--into", "senttool_error"], "--into"),
        (["--resume"], "--output"),
        (["--output", "nowhere/out.jsonl"], "does not exist"),
        (["--output", "out.xlsx"], ".csv"),
        (["absent.jsonl"], "absent.jsonl"),
        (["--model", "absent"], "not a model folder"),
        (["--cluster", "tcp://127.0.0.1:1", "--device", "cuda"], "--cluster"),
    ],
)
def test_wrong_usage_gives_one_message_and_status_2(absa, arguments, message):
    result = absa(*arguments, stdin=reviews(1))
    assert (result.code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("meta", "message"),
    [
        ({"backend": "future"}, "Upgrade"),
        ({"format_version": 99}, "Upgrade"),
        ({"calibration": {"temperature": 0, "bias": [0] * 4}}, "damaged"),
        ({"calibration": {"temperature": 1}}, "damaged"),
        ({"task": "citation"}, "not absa"),
        ({"backend": "tfidf"}, "damaged"),
    ],
)
def test_an_unusable_model_is_named(cli, tmp_path, meta, message):
    model = write_model(tmp_path / "model", **meta).path
    result = cli("predict", "absa", "--model", model, stdin=reviews(1))
    assert (result.code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_linear_model_needs_no_gpu(absa, fake):
    write_model(fake, backend="tfidf")
    assert absa("--device", "auto", stdin=reviews(1)).code == 0
    assert "only on a CPU" in absa("--device", "cuda", stdin=reviews(1)).stderr


def test_a_terminal_as_stdin_gets_usage(absa):
    result = absa(terminal=["stdin"])
    assert result.code == 2
    assert "--help" in result.stderr


def test_a_terminal_gets_a_drawing_unless_a_format_is_named(absa):
    drawn = absa(stdin=reviews(1), terminal=["stdout"]).stdout
    assert "food" in drawn
    assert '"prediction"' not in drawn
    assert absa("--format", "jsonl", stdin=reviews(1), terminal=["stdout"]).stdout == absa(stdin=reviews(1)).stdout


def test_a_terminal_is_not_flooded_with_errors(absa):
    broken = "{\n" * 100
    assert absa(stdin=broken).stderr.count("\n") == 101
    assert absa(stdin=broken, terminal=["stderr"]).stderr.count("\n") < 25


def test_messages_carry_no_escape_codes(absa):
    result = absa("\x1b[2Jgone.jsonl")
    assert "gone.jsonl" in result.stderr
    assert "\x1b" not in result.stderr


@pytest.mark.parametrize(("name", "start"), [("o.jsonl", '{"id"'), ("o.csv", "id,text"), ("o.html", "<!doctype")])
def test_the_name_of_the_output_decides_its_format(absa, tmp_path, name, start):
    result = absa("--output", tmp_path / name, stdin=reviews(2))
    assert (result.code, result.stdout) == (0, "")
    assert (tmp_path / name).read_text("utf-8-sig").lower().startswith(start)
    assert list(tmp_path.glob("o.*")) == [tmp_path / name]


def test_the_output_replaces_nothing_by_accident(absa, tmp_path):
    source, old, link = tmp_path / "in.jsonl", tmp_path / "old.jsonl", tmp_path / "link.jsonl"
    source.write_text('{"text": "food"}\n')
    old.write_text("precious")
    link.hardlink_to(source)
    assert "--force" in absa(source, "--output", old).stderr
    assert "also an input" in absa(source, "--output", link, "--force").stderr
    assert absa("--output", old, "--force", stdin=[{"a": 1, "b": 2}]).code == 2
    assert absa(source, "--output", old, "--resume").code == 2
    assert (source.read_text(), old.read_text()) == ('{"text": "food"}\n', "precious")
    assert absa("--output", old, "--force", stdin="").code == 0
    assert old.read_text() == ""


def test_an_unexpected_failure_is_one_line(absa, monkeypatch):
    monkeypatch.delenv("SENTTOOL_DEBUG")
    result = absa(stdin=[{"text": "CRASH"}])
    assert (result.code, result.stderr.count("\n")) == (2, 1)
    assert "ZeroDivisionError" in result.stderr


def test_version_and_completion(cli, monkeypatch):
    assert cli("--version").stdout == f"senttool {VERSION}\n"
    monkeypatch.setenv("_SENTTOOL_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "senttool predict absa --aspect food --min")
    monkeypatch.setenv("COMP_CWORD", "5")
    assert cli().stdout.split() == ["--min-confidence"]


def test_help_imports_nothing_heavy():
    script = "import sys; from senttool.cli.main import run; run(['--help']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "predict" in done.stdout
    heavy = {"numpy", "rich", "sklearn", "spacy", "torch", "onnxruntime", "lxml", "tqdm", "distributed", "tokenizers"}
    assert not heavy & set(done.stderr.split())
