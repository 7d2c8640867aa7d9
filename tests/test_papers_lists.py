"""Athar's TSV and Semantic Scholar replies."""

import json

import pytest

from senttool.errors import UsageError
from senttool.readers import ReadOptions, read_records

MOSS = {"paperId": "a1", "title": "On Moss", "externalIds": {"DOI": "10.5555/MOSS"}}
FERNS = {"paperId": None, "title": "The Fern Book", "externalIds": None, "authors": [{"name": "A. Bbb"}]}


@pytest.fixture
def read(tmp_path):
    def read_file(content, notes=None, **options):
        path = tmp_path / ("corpus.txt" if isinstance(content, str) else "reply.json")
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
        notify = ([] if notes is None else notes).append
        return [record.fields for record in read_records([str(path)], ReadOptions(notify=notify, **options))]

    return read_file


def test_athar_lines(read):
    corpus = (
        "# A comment\n#\n\n"
        'X01-1001\tY99-2002\tp\t"A so-called ""fast"" tagger."\r\n'
        'X01-1001\tY99-2003\tn\t"An open quote, and no more\n'
        'X01-1002\tY99-2002\to\t"Up" is not "down"\n'
    )
    assert read(corpus) == [
        {"text": 'A so-called "fast" tagger.', "label": "positive", "citing": "X01-1001", "cited": "Y99-2002"},
        {"text": '"An open quote, and no more', "label": "negative", "citing": "X01-1001", "cited": "Y99-2003"},
        {"text": '"Up" is not "down"', "label": "neutral", "citing": "X01-1002", "cited": "Y99-2002"},
    ]
    assert [record["label"] for record in read(corpus, cited="Y99-2002")] == ["positive", "neutral"]


def test_bad_athar_lines_keep_their_place(read):
    short, mislabelled, good = read("a\tb\tp\na\tb\tq\tText.\na\tb\to\tText.\n", format="athar")
    assert (short["senttool_error"]["line"], mislabelled["senttool_error"]["line"]) == (1, 2)
    assert "found 3" in short["senttool_error"]["cause"]
    assert "'q' is not p, n or o" in mislabelled["senttool_error"]["cause"]
    assert good["label"] == "neutral"


def test_cited_names_the_work_of_a_citations_reply(read):
    reply = {"offset": 0, "next": 1, "data": [{"contexts": ["It fails [4].", "It fails [4]."], "citingPaper": MOSS}]}
    assert read(reply, cited="https://doi.org/10.5555/Ferns") == [
        {
            "text": "It fails [4].",
            "start": 9,
            "end": 12,
            "citing": "10.5555/moss",
            "citing_title": "On Moss",
            "cited": "10.5555/ferns",
            "cited_title": None,
            "cited_doi": "10.5555/ferns",
        }
    ]
    assert read(reply, cited="The Fern Book")[0]["cited"] == "the fern book"


def test_an_unnamed_work_is_null_and_remarked_on(read):
    notes = []
    (record,) = read({"contextsWithIntent": [{"context": "It fails."}], "citingPaper": MOSS}, notes)
    assert (record["text"], record["cited"], record["start"]) == ("It fails.", None, None)
    assert "--cited" in notes[0]


def test_a_references_reply_is_filtered_by_cited(read):
    items = [{"contexts": ["Good [1]."], "citedPaper": MOSS}, {"contexts": ["Bad [2]."], "citedPaper": FERNS}]
    reply, notes = {"offset": 0, "data": [*items, {"contexts": [], "citedPaper": MOSS}]}, []
    assert [record["cited"] for record in read(reply, notes)] == ["10.5555/moss", "the fern book"]
    assert "left out 1 paper(s)" in notes[0]
    assert [record["text"] for record in read(reply, cited="the fern book")] == ["Bad [2]."]


@pytest.mark.parametrize(
    ("contexts", "markers"),
    [
        (["We beat [7] and [3-5].", "As in [4].", "A fragment…"], ["[3-5]", "[4]", None]),
        (["We beat [7] and [4]."], [None]),
        (["We beat [7].", "As in [4]."], [None, None]),
        (["Unlike Aaa (2001), Bbb et al. (2003) copes."], ["Bbb et al. (2003)"]),
        (["Only Aaa (2001) is named."], [None]),
    ],
)
def test_a_marker_is_given_only_where_it_must_be_the_works(read, contexts, markers):
    records = read({"contexts": contexts, "citedPaper": FERNS})
    assert [record["end"] and record["text"][record["start"] : record["end"]] for record in records] == markers


@pytest.mark.parametrize(
    "item",
    [7, {"title": "x"}, {"citedPaper": "x"}, {"citedPaper": MOSS, "contexts": [1]}, {"citedPaper": {"title": 1}}],
)
def test_a_bad_item_keeps_its_place(read, item):
    bad, good = read({"data": [item, {"contexts": ["Good."], "citedPaper": MOSS}]}, format="semantic-scholar")
    assert bad["senttool_error"]["cause"].startswith("item 1: ")
    assert good["text"] == "Good."


def test_cited_without_a_word_is_refused(read):
    with pytest.raises(UsageError, match="DOI or a title"):
        read({"contexts": ["Good."], "citedPaper": MOSS}, cited="?")
