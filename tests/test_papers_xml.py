"""JATS and GROBID TEI: a record for each sentence and cited work."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from senttool.readers import ReadOptions, read_records

REFERENCES = "".join(
    f'<ref id="{name}"><element-citation><article-title>Work {number}</article-title></element-citation></ref>'
    for number, name in enumerate("zyxwvutsr", 1)
)
FRONT = (
    '<front><article-meta><article-id pub-id-type="doi">10.5555/Citing</article-id>'
    "<title-group><article-title>On <italic>moss</italic></article-title></title-group></article-meta></front>"
)
BIBLIOGRAPHY = """<listBibl>
<biblStruct xml:id="b0"><analytic><title>Lichen maps</title><idno type="DOI">10.5555/LICHEN</idno></analytic>
  <monogr><title level="j">A journal</title></monogr></biblStruct>
<biblStruct xml:id="b1"><monogr><title level="m">The Fern Book</title></monogr></biblStruct>
<biblStruct xml:id="b2"><monogr><title level="j">A journal</title></monogr></biblStruct>
<biblStruct xml:id="b3"><monogr><title level="j">A journal</title></monogr></biblStruct>
</listBibl>"""


def xref(number, label=None):
    """A link to the nth reference. Its id says nothing of its number."""
    return f'<xref ref-type="bibr" rid="{"zyxwvutsr"[number - 1]}">{number if label is None else label}</xref>'


def jats(body, references=REFERENCES, after=""):
    return f"<article>{FRONT}<body>{body}</body><back><ref-list>{references}</ref-list></back>{after}</article>"


def ref(index, label):
    return f'<ref type="bibr" target="#b{index}">{label}</ref>'


def tei(body, abstract=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Damp Walls</title></titleStmt>'
        f"</fileDesc><profileDesc><abstract>{abstract}</abstract></profileDesc></teiHeader>"
        f"<text><body>{body}</body><back>{BIBLIOGRAPHY}</back></text></TEI>"
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")

    def read_documents(*documents, notes=None, **options):
        paths = [folder / f"paper{number}.xml" for number in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_text(document, encoding="utf-8")
        notify = ([] if notes is None else notes).append
        return [record.fields for record in read_records(list(map(str, paths)), ReadOptions(notify=notify, **options))]

    return read_documents


def marker(record):
    return record["text"][record["start"] : record["end"]]


def column(records, key):
    return [record[key] for record in records]


def test_a_jats_record(read):
    growth = f"<sec><title>Growth</title><p>It rained.\n  Moss 🌿 grew [{xref(2)}].</p></sec>"
    body = f"<sec><title>Results</title>{growth}</sec>"
    assert read(jats(body)) == [
        {
            "text": "Moss 🌿 grew [2].",
            "start": 12,
            "end": 15,
            "citing": "10.5555/citing",
            "citing_title": "On moss",
            "cited": "work 2",
            "cited_title": "Work 2",
            "cited_doi": None,
            "section": "Results",
        }
    ]


@pytest.mark.parametrize(
    ("markup", "printed", "numbers"),
    [
        (f" [{xref(1)}-{xref(9)}]", "[1-9]", range(1, 10)),
        (f" {xref(2, '[2]')}–{xref(4, '[4]')}", "[2]–[4]", [2, 3, 4]),
        (f" [{xref(2)}]–[{xref(4)}]", "[2]–[4]", [2, 3, 4]),
        (f" ({xref(1)}, {xref(4)}–{xref(6)})", "(1, 4–6)", [1, 4, 5, 6]),
        (f" [{xref(3, '3–5,8')}]", "[3–5,8]", [3, 4, 5, 8]),
        (' [<xref ref-type="bibr" rid="y v">2–5</xref>]', "[2–5]", [2, 3, 4, 5]),
        (' [<xref ref-type="bibr" rid="y v">2,5</xref>]', "[2,5]", [2, 5]),
        (f" [{xref(1)}{xref(2, '')}–{xref(3)}]", "[1–3]", [1, 2, 3]),
        (f" [{xref(8, '8-40')}]", "[8-40]", [8, 9]),
        (f"<sup>{xref(2)}–{xref(4)}</sup>", "[2–4]", [2, 3, 4]),
        (f"<sup>{xref(1)}</sup><sup>,</sup><sup>{xref(3)}</sup>", "[1,3]", [1, 3]),
        (xref(7, "<sup>7</sup>"), "[7]", [7]),
        (' [<xref rid="x">3</xref>]', "[3]", [3]),
        (f" ({xref(1, 'Aaa 2001')}; {xref(5, 'Bbb et al. 2002')})", "(Aaa 2001; Bbb et al. 2002)", [1, 5]),
        (f" Aaa et al. ({xref(4, '2009')})", "Aaa et al. (2009)", [4]),
    ],
)
def test_markers_and_ranges(read, markup, printed, numbers):
    records = read(jats(f"<p>It was seen by{markup} in spring.</p>"))
    assert column(records, "cited") == [f"work {number}" for number in numbers]
    assert {(record["text"], marker(record)) for record in records} == {
        (f"It was seen by {printed} in spring.", printed)
    }


def test_a_dash_between_years_is_no_range(read):
    records = read(jats(f"<p>See Aaa ({xref(1, '2001')}–{xref(5, '2003')}) for more.</p>"))
    assert column(records, "cited") == ["work 1", "work 5"]


def test_works_in_one_sentence_have_their_own_markers_and_one_record_each(read):
    first, second = xref(1, "Aaa (2001)"), xref(2, "Bbb (2002)")
    records = read(jats(f"<p>Unlike {first}, {second} copes, and is faster than {first}.</p>"))
    assert [(marker(record), record["start"]) for record in records] == [("Aaa (2001)", 7), ("Bbb (2002)", 19)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Aaa et al. [1] saw it (Fig. 2, e.g. In spring).", "It held [2]."],
        ["It grew.[1]", "Then it died.[2]"],
        ["It grew. [1]", "Then it died. [2]"],
        ["It grew [1].", "[2] saw it die."],
        ["It was seen by Aaa et al.[1]", "The rest died [2]."],
        ["We used a kit (Acme Inc.) [1] on E. coli and S. Typhi.", "mRNA fell [2]."],
        ["It needs vitamin D [1] and vitamin C.", "However, it fell to 0.1.", "Cells sat for 2 h.", "Most died [2]."],
        ["Is it so [1]?", "β-Cells say no [2]."],
        ["It costs approx. 5 U.S. Dollars [1].", "13 were sold [2]."],
    ],
)
def test_sentence_ends(read, sentences):
    paragraph = " ".join(sentences).replace("[1]", f"[{xref(1)}]").replace("[2]", f"[{xref(2)}]")
    assert column(read(jats(f"<p>{paragraph}</p>")), "text") == [text for text in sentences if "[" in text]


def test_floats_are_lifted_out_and_bare_cells_are_counted(read):
    body = (
        f"<p>An area of 4 m<sup>2</sup><fig><label>Figure 1</label><caption><p>Drawn after [{xref(2)}].</p></caption>"
        f"</fig> with <inline-formula><tex-math>\\alpha</tex-math></inline-formula> was used (<xref ref-type='fig' "
        f"rid='f1'>1</xref>) [{xref(1)}].<table-wrap><table><tr><td>12</td><td>[{xref(3)}]</td>"
        f"<td>Too slow [{xref(4)}]</td></tr></table></table-wrap></p>"
    )
    notes = []
    assert column(read(jats(body), notes=notes), "text") == [
        "An area of 4 m2 with was used (1) [1].",
        "Drawn after [2].",
        "Too slow [4]",
    ]
    assert len(notes) == 1
    assert "left out 1 citation(s) with no words" in notes[0]


@pytest.mark.parametrize(
    ("entry", "cited", "title"),
    [
        ("<article-title>Cafés: A Review.</article-title><source>J</source>", "cafes a review", "Cafés: A Review."),
        ('<article-title>T</article-title><pub-id pub-id-type="doi">10.5555/A(1)2</pub-id>', "10.5555/a(1)2", "T"),
        ("<source>A Book</source><year>1999</year>", "a book", "A Book"),
        ("Aaa. <source>A Journal</source> <volume>3</volume>.", "aaa a journal 3", "Aaa. A Journal 3."),
        ("A note (doi:10.5555/x.y).", "10.5555/x.y", "A note (doi:10.5555/x.y)."),
        (
            '<source>B</source><ext-link xmlns:l="http://www.w3.org/1999/xlink" l:href="https://doi.org/10.5555%2Fb"/>',
            "10.5555/b",
            "B",
        ),
        ("", "10.5555/citing#z", None),
    ],
)
def test_what_a_work_is_called(read, entry, cited, title):
    (record,) = read(
        jats(f"<p>It grew [{xref(1)}].</p>", f'<ref id="z"><mixed-citation>{entry}</mixed-citation></ref>')
    )
    assert (record["cited"], record["cited_title"]) == (cited, title)


def test_an_entry_may_hold_several_works(read):
    entry = '<ref id="z"><mixed-citation>One</mixed-citation><mixed-citation id="y">Two</mixed-citation></ref>'
    records = read(jats(f"<p>Both grew [{xref(1)}]. One died [{xref(2, '1b')}].</p>", entry))
    assert column(records, "cited") == ["one", "two", "two"]


def test_article_sets_and_sub_articles(read):
    reply = (
        '<sub-article><front-stub><article-id pub-id-type="doi">10.5555/reply</article-id></front-stub>'
        f"<body><p>We disagree with [{xref(2)}].</p></body></sub-article>"
    )
    articles = jats(f"<p>It grew [{xref(1)}].</p>", after=reply) + jats(f"<p>It died [{xref(3)}].</p>")
    records = read(f"<pmc-articleset>{articles}</pmc-articleset>")
    assert [(record["citing"], record["cited"]) for record in records] == [
        ("10.5555/citing", "work 1"),
        ("10.5555/reply", "work 2"),
        ("10.5555/citing", "work 3"),
    ]


def test_a_paper_without_citations_is_remarked_on(read):
    notes = []
    assert read(jats("<p>Only an abstract.</p>"), tei("<p>Nothing.</p>"), notes=notes) == []
    assert ["Is it the full text?" in note for note in notes] == [True, True]


def test_a_broken_file_is_named_with_its_line_and_the_next_goes_on(read):
    broken, good = read("<article>\n<body>\n<p>Oh</b></body></article>", jats(f"<p>It grew [{xref(1)}].</p>"))
    assert broken["senttool_error"]["file"].endswith("paper0.xml")
    assert broken["senttool_error"]["line"] == 3
    assert good["cited"] == "work 1"


def test_no_dtd_or_outside_entity_is_loaded(read, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden words")
    named_dtd = f'<!DOCTYPE article SYSTEM "{secret.as_uri()}">' + jats(f"<p>It&nbsp;grew [{xref(1)}].</p>")
    entity = f'<!DOCTYPE article [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + jats(f"<p>It &e; [{xref(1)}].</p>")
    good, refused = read(named_dtd, entity)
    assert good["text"] == "It grew [1]."
    assert "entit" in refused["senttool_error"]["cause"]
    assert "hidden" not in str(refused)


def test_tei_pieces_are_joined_and_works_are_found_by_id(read):
    body = f"<div><head>Methods</head><p>It rained. Both agree {ref(1, '[7,')}{ref(0, '9]')}.</p></div>"
    records = read(tei(body, abstract=f"<p>Walls are damp {ref(0, '9,')}{ref(1, '7')} . We say why.</p>"))
    assert [(record["section"], record["text"], marker(record), record["cited"]) for record in records] == [
        ("Abstract", "Walls are damp [9,7].", "[9,7]", "10.5555/lichen"),
        ("Abstract", "Walls are damp [9,7].", "[9,7]", "the fern book"),
        ("Methods", "Both agree [7,9].", "[7,9]", "the fern book"),
        ("Methods", "Both agree [7,9].", "[7,9]", "10.5555/lichen"),
    ]
    assert set(column(records, "citing")) == {"damp walls"}


def test_the_papers_of_a_tei_corpus_may_share_ids(read):
    papers = tei(f"<p>Good {ref(0, '[1]')}.</p>") + tei(f"<p>Bad {ref(1, '[2]')}.</p>")
    assert column(read(f"<teiCorpus>{papers}</teiCorpus>"), "cited") == ["10.5555/lichen", "the fern book"]


def test_tei_sentences_are_taken_as_marked(read):
    body = f"<p><s>See Suppl. Mat. Two (e.g., {ref(0, 'Aaa et al., 2014)')}.</s><s>so it is {ref(1, '[2]')}.</s></p>"
    assert [(record["text"], marker(record)) for record in read(tei(body))] == [
        ("See Suppl. Mat. Two (e.g., Aaa et al., 2014).", "(e.g., Aaa et al., 2014)"),
        ("so it is [2].", "[2]"),
    ]


def test_unknown_works_are_never_merged(read):
    notes = []
    body = f'<p>On <ref type="bibr">Task-2003</ref> {ref(99, "[8]")} it works {ref(2, "[3]")}{ref(3, "[4]")}.</p>'
    assert column(read(tei(body), notes=notes), "cited") == ["damp walls#b2", "damp walls#b3"]
    assert "left out 2 marker(s)" in notes[0]


@pytest.mark.parametrize("cited", ["https://doi.org/10.5555/Lichen", "doi:10.5555/lichen", "LICHEN maps."])
def test_cited_keeps_one_work_across_formats(read, cited):
    entry = '<article-title>Lichen Maps</article-title><pub-id pub-id-type="doi">10.5555/lichen</pub-id>'
    first = jats(f"<p>Good [{xref(1)}].</p>", f'<ref id="z"><element-citation>{entry}</element-citation></ref>')
    second = tei(f"<p>Bad {ref(0, '[1]')}. Other {ref(1, '[2]')}.</p>")
    assert column(read(first, second, cited=cited), "text") == ["Good [1].", "Bad [1]."]


def test_cited_suggests_the_closest_title(read):
    notes = []
    assert read(tei(f"<p>Bad {ref(0, '[1]')}. Other {ref(1, '[2]')}.</p>"), cited="Fern book", notes=notes) == []
    assert "The closest title is 'The Fern Book'" in notes[0]


PIECES = [
    "word",
    "Word",
    " ",
    "\n ",
    ". ",
    ".",
    ", ",
    "[",
    "]",
    "(",
    ")",
    "-",
    "et al.",
    "é🌿",
    "<break/>",
    xref(9, ""),
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, xref(1), xref(1, " [1] "), xref(1, "Aaa 2001;")]), max_size=14))
def test_offsets_always_hold_the_marker(read, pieces):
    for record in read(jats(f"<p>{''.join(pieces)}</p>")):
        assert record["text"] == " ".join(record["text"].split())
        if record["start"] is not None:
            assert 0 <= record["start"] < record["end"] <= len(record["text"])
            assert record["cited"] != "work 1" or "1" in marker(record)
