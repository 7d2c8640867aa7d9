"""`senttool parse`, the shipped parser, and tree distances."""

import csv
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from senttool import parsing
from senttool.bundle import open_bundle, write_meta
from senttool.errors import ModelError
from senttool.render.tree import Sentence, branches, tree_lines
from senttool.syntax import Parser
from senttool.trees import tree_distances

EXAMPLE = "The price is reasonable although the service is poor"
TO_PRICE, TO_SERVICE = [1, 0, 1, 2, 3, 4, 3, 2, 3], [4, 3, 2, 3, 2, 1, 0, 1, 2]


@pytest.fixture(scope="module")
def parser():
    return Parser()


def syntax_of(cli, record, *arguments):
    result = cli("parse", "--jobs", "1", *arguments, stdin=[record])
    assert result.code == 0, result.stderr
    return result.records[0]["syntax"]


def test_distances_run_to_the_nearest_word_of_the_aspect():
    assert tree_distances([1, 2, 3, 3, 3, 4], range(1, 3)) == [1, 0, 0, 1, 2, 3]
    assert tree_distances([0, 1], range(1)) == [0, -1]
    assert tree_distances([0, *range(99_999)], range(1))[-1] == 99_999


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*EXAMPLE.split(), ".", "?", "(", "😀", "\0"]), max_size=25), max_size=4))
def test_any_words_give_one_tree_whatever_their_neighbours(parser, sentences):
    trees = parser.trees(sentences)
    assert trees == [parser.trees([words])[0] for words in sentences]
    for words, (heads, deps) in zip(sentences, trees, strict=True):
        assert len(heads) == len(deps) == len(words)
        assert deps.count("ROOT") == sum(word == head for word, head in enumerate(heads)) == bool(words)
        assert not words or min(tree_distances(heads, range(1))) == 0


def test_the_parser_keeps_no_words(parser):
    vocabulary = parser._pipeline.vocab
    before = len(vocabulary.strings)
    parser.heads([[f"word{number}", "works"] for number in range(200)])
    assert len(vocabulary.strings) == before


def test_the_shipped_parser_is_small_plain_data():
    folder = open_bundle(None, "parse").path
    assert {path.name for path in folder.iterdir()} == {"README.md", "meta.json", "moves.json", "weights.npz"}
    assert sum(path.stat().st_size for path in folder.iterdir()) < 4_500_000


@pytest.mark.parametrize("text", [EXAMPLE, EXAMPLE.upper(), EXAMPLE.lower()])
def test_the_papers_worked_example(cli, text):
    syntax = syntax_of(cli, {"text": text, "aspects": ["price", "service"]}, "--aspect")
    assert syntax["distances"] == [TO_PRICE, TO_SERVICE]
    assert syntax["tokens"][1] == {"text": text[4:9], "start": 4, "end": 9, "head": 2, "dep": "nsubj"}


def test_each_occurrence_is_measured_in_its_own_sentence(cli):
    text = f"Prices rose 😀.<br>{EXAMPLE}"
    syntax = syntax_of(cli, {"text": text}, "--aspect", "price", "--aspect", "wine")
    assert syntax["sentences"] == [0, 4]
    assert syntax["aspects"] == [
        {"term": "Prices", "start": 0, "end": 6, "first_token": 0, "query": "price"},
        {"term": "price", "start": 22, "end": 27, "first_token": 4, "query": "price"},
        {"term": None, "start": None, "end": None, "first_token": None, "query": "wine"},
    ]
    assert syntax["distances"][1:] == [TO_PRICE, None]
    assert syntax["tokens"][5]["head"] == 6
    assert all(text[token["start"] : token["end"]] == token["text"] for token in syntax["tokens"])


def test_several_text_fields(cli):
    record = {"title": "Fair price", "review": {"body": EXAMPLE}}
    syntax = syntax_of(cli, record, "--text", "title", "--text", "review.body", "--aspect", "service")
    assert [token["field"] for token in syntax["tokens"]] == ["title"] * 2 + ["review.body"] * 9
    assert (syntax["aspects"][0]["field"], syntax["aspects"][0]["first_token"]) == ("review.body", 2)
    assert syntax["distances"] == [TO_SERVICE]


def test_the_model_finds_the_aspects_that_are_not_named(cli):
    records = [{"text": EXAMPLE}, {"text": EXAMPLE, "aspects": []}, {"text": EXAMPLE, "aspect": "service"}]
    named, found = cli("parse", "--aspect", stdin=records), cli("parse", stdin=records)
    assert [record["syntax"]["distances"] for record in named.records] == [[TO_PRICE, TO_SERVICE], [], [TO_SERVICE]]
    assert "1 record named no aspects" in named.stderr
    assert [record["syntax"] for record in found.records] == [named.records[0]["syntax"]] * 3
    assert found.stderr == ""


@pytest.mark.parametrize("text", [None, "", " \n"])
def test_an_empty_text_has_no_tokens(cli, text):
    syntax = syntax_of(cli, {"text": text}, "--aspect", "price")
    assert (syntax["tokens"], syntax["distances"]) == ([], [None])


def test_a_text_without_full_stops_is_not_cut_and_its_distances_stay_short(cli):
    syntax = syntax_of(cli, {"text": "the soup was cold " * 150}, "--aspect", "soup")
    assert len(syntax["tokens"]) == 600
    assert len(syntax["distances"]) == 150
    for aspect, steps in zip(syntax["aspects"], syntax["distances"], strict=True):
        assert len(steps) <= parsing.LONGEST_SENTENCE
        assert syntax["tokens"][aspect["first_token"] + steps.index(0)]["start"] == aspect["start"]


def test_bad_records_keep_their_place_and_nothing_is_overwritten(cli):
    lines = '{"id": 12345678901234567890123, "text": "Good soup"}\n{oops\n{"text": "Good soup", "syntax": 1}\n'
    result = cli("parse", "--aspect", "soup", stdin=lines)
    first, broken, taken = result.records
    assert (result.code, first["id"], first["syntax"]["distances"]) == (1, 12345678901234567890123, [[1, 0]])
    assert (broken["senttool_error"]["line"], taken["syntax"]) == (2, 1)
    assert "--into" in result.stderr
    assert cli("parse", "--aspect", "soup", "--into", "tree", stdin=lines).records[2]["tree"] == first["syntax"]


def test_workers_give_the_same_bytes(cli, monkeypatch):
    monkeypatch.setattr(parsing, "_BATCH_CHARACTERS", 100)
    records = [{"text": f"We waited {number} minutes. {EXAMPLE}"} for number in range(30)]
    alone, shared = (cli("parse", "--aspect", "price", "--jobs", jobs, stdin=records) for jobs in (1, 2))
    assert len(alone.records) == 30
    assert alone.stdout_bytes == shared.stdout_bytes


@pytest.mark.parametrize(("argument", "unused"), [("--no-syntax", "spacy numpy rich"), ("--aspect=soup", "torch")])
def test_it_imports_only_what_it_needs(argument, unused):
    code = f"""import sys; from senttool.cli.main import run
status = run(["parse", "{argument}"]); sys.exit(status or any(name in sys.modules for name in "{unused}".split()))"""
    done = subprocess.run([sys.executable, "-c", code], input=b"Good soup\n", capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["text"]) == (0, "Good soup")


def test_no_syntax_only_converts(cli):
    assert cli("parse", "--no-syntax", "--from", "csv", stdin="id,text\n7,Good soup\n").records == [
        {"id": "7", "text": "Good soup"}
    ]
    records = [{"text": "=1+1"}, {"text": "Fine", "user": {"age": 30}}]
    table = cli("parse", "--no-syntax", "--format", "csv", stdin=records).stdout
    assert table == "\ufefftext,user.age\r\n'=1+1,\r\nFine,30\r\n"
    assert cli("parse", "--no-syntax", "--aspect", "soup", stdin=records).code == 2


def test_another_pipeline(cli, tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.to_disk(tmp_path / "blank")
    pipeline.add_pipe("parser").add_label("custom")
    pipeline.initialize()
    pipeline.to_disk(tmp_path / "untrained")
    syntax = syntax_of(cli, {"text": EXAMPLE}, "--aspect", "price", "--parser", tmp_path / "untrained")
    assert [token["text"] for token in syntax["tokens"]] == EXAMPLE.split()
    assert {token["dep"] for token in syntax["tokens"]} <= {"ROOT", "custom", "dep"}
    for name, cause in ((tmp_path / "blank", "has no dependency parser"), ("absent", "cannot load")):
        result = cli("parse", "--parser", name, stdin=[{"text": EXAMPLE}])
        assert (result.code, result.stdout) == (2, "")
        assert cause in result.stderr


def test_a_parser_folder_whose_weights_do_not_fit(tmp_path):
    shipped = open_bundle(None, "parse")
    folder = shutil.copytree(shipped.path, tmp_path / "copy")
    assert tree_distances(Parser(str(folder)).heads([EXAMPLE.split()])[0], range(1, 2)) == TO_PRICE
    with np.load(folder / "weights.npz") as stored:
        cut = {name: array[:1] for name, array in stored.items()}
    np.savez(folder / "weights.npz", **cut)
    write_meta(folder, shipped.meta)
    with pytest.raises(ModelError, match="do not fit"):
        Parser(str(folder))


def test_the_tree_on_a_terminal(cli, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    arguments = ("--aspect", "price", "--aspect", "service", "--aspect", "wine")
    result = cli("parse", *arguments, stdin=[{"id": 7, "text": EXAMPLE}], terminal=["stdout"])
    assert result.stdout.splitlines() == [
        "id: 7",
        "                            price  service",
        "   ┌──── The         det        1        4",
        " ┌─┴──── price       nsubj      0        3",
        "─┼────── is          ROOT       1        2",
        " ├────── reasonable  acomp      2        3",
        " │ ┌──── although    mark       3        2",
        " │ │ ┌── the         det        4        1",
        " │ ├─┴── service     nsubj      3        0",
        " └─┼──── is          advcl      2        1",
        "   └──── poor        acomp      3        2",
        "· not mentioned: wine",
        "",
    ]


def test_a_narrow_terminal_and_wide_characters():
    aspects = [(f"aspect {number}", [0, 1]) for number in range(5)]
    lines = [line.plain for line in tree_lines(Sentence(["寿司", "ok"], [1, 1], ["nsubj", "ROOT"], aspects), 40)]
    assert [cell_len(line) for line in lines] == [36] * 6 + [26] * 3
    assert branches([0, 0, 1], step=1) == ["─┬──", " └┬─", "  └─"]


def test_csv_has_a_row_per_token(cli):
    lines = f'{{"id": "a", "text": "{EXAMPLE}"}}\n{{"text": ""}}\n{{oops\n'
    result = cli("parse", "--aspect", "price", "--aspect", "service", "--format", "csv", stdin=lines)
    rows = list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))
    assert [row["record"] for row in rows] == ["1"] * 9 + ["2", "3"]
    assert [rows[1][name] for name in ("id", "text", "head", "distances")] == [
        "a",
        "price",
        "2",
        "price: 0 | service: 3",
    ]
    assert [bool(row["error"]) for row in rows[-2:]] == [False, True]


@pytest.mark.parametrize("mode", ["--no-syntax", "--aspect=<script>"])
def test_text_stays_text(cli, mode):
    records = [{"id": "<script>", "text": "a <script> \x1b[2J [red]"}]
    assert "\x1b" not in cli("parse", mode, "--format", "table", stdin=records).stdout
    page = cli("parse", mode, "--format", "html", stdin=records).stdout
    assert "<script" not in page
    assert "id: &lt;script&gt;" in page
