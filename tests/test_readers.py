"""Files and pipes: formats, encodings, JSON, XML and the limits."""

import gzip
import json
from itertools import chain, repeat

import pytest
from reading import Pipe, read, rows, stream, texts

from senttool.errors import InputError, UsageError
from senttool.readers import ReadOptions, read_records
from senttool.records import MAX_RECORD_BYTES

SENTENCE = '<sentence id="1"><text>{}</text></sentence>'


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("<stdin>", "Good, cheap, fast\nBad, slow, dear\n", ["Good, cheap, fast", "Bad, slow, dear"]),
        ("<stdin>", "Nice phone, text, calls all work\n", ["Nice phone, text, calls all work"]),
        ("<stdin>", "Fine\nReview\nPoor\n", ["Fine", "Review", "Poor"]),
        ("<stdin>", "[1] showed this.\n", ["[1] showed this."]),
        ("<stdin>", "<b>Great</b> phone", ["<b>Great</b> phone"]),
        ("<stdin>", "a\u2028b\x0cc\n\n \nd\r\ne\rf", ["a\u2028b\x0cc", "d", "e", "f"]),
        ("<stdin>", "id,text\n1,a\n", ["a"]),
        ("<stdin>", "id, text\n1, a\n", ["a"]),
        ("<stdin>", '{broken\n{"text": "a"}\n', [1, "a"]),
        ("<stdin>", '{\n{"text": "a"}\n', [1, "a"]),
        ("<stdin>", '{"text": "a $T$"}\n', ["a $T$"]),
        ("<stdin>", '[\n{"text": "a"}, "b"]', ["a", "b"]),
        ("<stdin>", '{\n  "text": "a"\n}\n{\n  "text": "b"\n}\n', ["a", "b"]),
        ("<stdin>", f"<sentences>{SENTENCE.format('a')}</sentences>", ["a"]),
        ("<stdin>", "", []),
        ("a.txt", 'id,text\n{"a": 1}\n', ["id,text", '{"a": 1}']),
        ("a.txt", "id\ttext\n1\ta\n", ["a"]),
        ("a.txt", '# note\nA1\tB2\to\t"It works."\n', ["It works."]),
        ("A.JSONL.GZ", gzip.compress(b'{"text": "a"}'), ["a"]),
        ("a.jsonl", '["a"]\n{"text": "b"\n{"text": "c"}\n', [1, 2, "c"]),
        ("a.json", "[]", []),
    ],
)
def test_format_is_told_by_extension_and_content(name, data, expected):
    assert texts(data, name) == expected


def test_from_overrides_the_extension():
    assert texts("id,text\n", "a.csv", format="text") == ["id,text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["café", "It’s “fine” – £5…", "no\u00a0way"])
def test_encodings(encoding, text):
    assert texts(f"{text}\r\n".encode(encoding)) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("padding", [65_532, 200_000])
def test_first_accent_may_come_late_or_across_blocks(encoding, padding):
    notes = []
    assert texts(("x" * (padding - 1) + "\ncafé").encode(encoding), notify=notes.append)[1] == "café"
    assert len(notes) == (encoding == "cp1252")


def test_a_damaged_byte_costs_only_its_line():
    first, second = read(b'{"text": "\xff\x1b"}\n{"text": "caf\xc3\xa9"}\n')
    assert first.error["raw"] == r'{"text": "\xff\x1b"}'
    assert second.fields == {"text": "café"}


def test_encoding_option():
    assert texts("привет".encode("cp1251"), encoding="cp1251") == ["привет"]
    with pytest.raises(UsageError, match="not a text encoding"):
        read_records([], ReadOptions(encoding="hex"))


@pytest.mark.parametrize(
    "first",
    [
        b"a\n",
        "café\n".encode(),
        "café\n".encode("cp1252"),
        b'{"text": "a"}\n',
        b'[{"text": "a"}',
        b'id,text\r\n1,"a\r\nb"\r\n',
        b"text\na\n",
        b"a $T$\nb\n1\n",
        gzip.compress(b"a\n"),
    ],
)
def test_a_lone_record_does_not_wait_for_more(first):
    pipe = Pipe([first])
    assert next(stream(pipe)).error is None
    assert pipe.reads == 1


def test_files_are_checked_before_the_first_record(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    for name, cause in [("missing", "No such file"), (".", "folder")]:
        with pytest.raises(InputError, match=cause):
            read_records([str(tmp_path / "a.txt"), str(tmp_path / name)])
    with pytest.raises(InputError, match="PDF"):
        read(b"%PDF-1.7", "paper.pdf")


def test_a_broken_file_does_not_stop_the_next(tmp_path):
    files = {"a.xml": b"<sentences>\n<sentence></oops>", "b.gz": gzip.compress(b"a\nb\n")[:-6], "c.txt": b"c"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    records = read_records([str(tmp_path / name) for name in files])
    assert [record.fields.get("text", record.line) for record in records] == [2, "a", "b", 3, "c"]


def test_json_keeps_its_spelling():
    line = r'{"id": 123456789012345678901234567890, "n": 1.10, "text": "\ud83d \ud83d\ude00 \\ud83d"}'
    (record,) = read(line)
    assert record.to_json() == line.encode()
    assert record.fields == {"id": "123456789012345678901234567890", "n": 1.1, "text": "\ufffd 😀 \\ud83d"}
    assert rows('{"a": -9223372036854775809, "b": 18446744073709551615}') == [
        {"a": "-9223372036854775809", "b": 2**64 - 1}
    ]


def test_nan_is_null():
    (record,) = read('{"text": NaN, "a": "NaN"}')
    assert json.loads(record.to_json()) == record.fields == {"text": None, "a": "NaN"}


def test_a_bad_item_of_an_array_costs_only_itself():
    assert texts('[\n{"text": "a"},\n{"text": oops},\n5,\n{"text": "b\n},\n{"text": "]"}\n]') == ["a", 3, 4, 5, "]"]
    assert texts('[{"text": "a"},\n') == ["a", 2]


@pytest.mark.parametrize(("depth", "is_bad"), [(200, False), (201, True), (100_000, True)])
def test_json_depth(depth, is_bad):
    (record,) = read('{"a": ' + "[" * (depth - 1) + "]" * (depth - 1) + ', "text": "' + "[" * 300 + '"}')
    assert ("limit of 200" in str(record.error)) == is_bad


@pytest.mark.parametrize(("name", "start"), [("a.jsonl", '{"text": "a"}'), ("a.txt", "a"), ("a.csv", "text\na")])
def test_an_overlong_line_costs_only_itself(name, start):
    end = start.splitlines()[-1]
    _, long, last = read(f"{start}\n{end}{' ' * MAX_RECORD_BYTES}\n{end}", name)
    assert "16 MiB" in long.error["cause"]
    assert len(long.error["raw"]) <= 201
    assert last.fields == {"text": "a"}


@pytest.mark.parametrize("start", [b"a", b'[{"text": "', b"<sentences><sentence><text>"])
def test_an_endless_record_is_refused(start):
    (record,) = stream(Pipe(chain([start], repeat(b"a" * 65_536))))
    assert "limit of" in record.error["cause"]


def test_gzip_bomb_is_refused():
    (record,) = read(gzip.compress(b"a" * 10_000_000))
    assert "500 times" in record.error["cause"]


def test_xml_loads_no_entity_and_no_dtd(tmp_path):
    (tmp_path / "secret").write_text('<!ENTITY e "hidden">')
    body = f"<sentences>{SENTENCE.format('&e;')}</sentences>"
    (record,) = read(f'<!DOCTYPE sentences [<!ENTITY e SYSTEM "{tmp_path}/secret">]>{body}')
    assert "entities are not loaded" in record.error["cause"]
    laughs = "".join(f'<!ENTITY e{"x" * n} "{f"&e{chr(120) * (n + 1)};" * 10}">' for n in range(9))
    assert texts(f'<!DOCTYPE sentences [{laughs}<!ENTITY exxxxxxxxx "ha">]>{body}') == [1]
    assert texts(body) == texts(f'<!DOCTYPE sentences SYSTEM "{tmp_path}/secret">{body}') == [1]
    assert texts(f'<!DOCTYPE sentences SYSTEM "{tmp_path}/secret">{body.replace("&e;", "a&nbsp;&eacute;")}') == [
        "a\xa0é"
    ]


def test_xml_with_too_many_tags_is_refused():
    (record,) = read("<sentences><sentence>" + '<a b=""/>' * 510_000)
    assert "1,000,000" in record.error["cause"]


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("UTF-8", "utf-16", "é"),
        ("UTF-8", "cp1252", "é"),
        ("ISO-8859-1", "utf-8", "é"),
        ("ISO-8859-2", "iso-8859-2", "łódź"),
    ],
)
def test_xml_saved_in_another_encoding(declared, saved, text):
    data = f'\n<?xml version="1.0" encoding="{declared}"?><sentences>{SENTENCE.format(text)}</sentences>'
    (record,) = read(data.encode(saved))
    assert (record.fields["text"], record.line) == (text, 2)


def test_semeval_2014():
    data = """<sentences>
      <sentence id="1"><text>Cheap.</text>
        <aspectCategories><aspectCategory category="price"/></aspectCategories></sentence>
      <sentence id="2"><text>Fish &amp; rice, cold.</text>
        <aspectTerms><aspectTerm term="rice" polarity="negative" from="7" to="11"/></aspectTerms></sentence>
    </sentences>"""
    first, second = rows(data)
    assert first == {"id": "1", "text": "Cheap.", "aspects": [], "categories": [{"category": "price"}]}
    assert second["aspects"] == [{"term": "rice", "start": 7, "end": 11, "polarity": "negative"}]


def test_opinion_targets_are_merged_and_their_offsets_fit():
    (row,) = rows("""<Reviews><Review><sentences><sentence><text>Tasty soup, tiny soup bowl.</text><Opinions>
      <Opinion target="soup" category="A" polarity="positive" from="6" to="10"/>
      <Opinion target="soup" category="B" polarity="negative" from="6" to="10"/>
      <Opinion target="soup" polarity="Negative" target_from="17" target_to="20"
        opinion_phrase="tiny" opinion_phrase_from="12"/>
      <Opinion target="NULL" polarity="neutral" from="0" to="0"/>
    </Opinions></sentence></sentences></Review></Reviews>""")
    tiny = {"term": "tiny", "start": 12, "end": 16}
    assert row["aspects"] == [
        {"term": "soup", "start": 6, "end": 10, "polarity": "conflict", "categories": ["A", "B"]},
        {"term": "soup", "start": 17, "end": 21, "polarity": "negative", "opinions": [tiny]},
        {"term": None, "start": None, "end": None, "polarity": "neutral"},
    ]


@pytest.mark.parametrize(
    "data",
    [
        '<sentences><sentence><text>a</text><aspectCategory category="food"/></sentence></sentences>',
        '<Reviews><Review><sentence><text>a</text><Opinion category="FOOD"/></sentence></Review></Reviews>',
        "<Reviews><Review><sentences><sentence><text>a</text></sentence></sentences><Opinion/></Review></Reviews>",
    ],
)
def test_categories_without_terms_are_refused(data):
    with pytest.raises(InputError, match=r"acsa\.xml has aspect categories but no aspect terms"):
        read(data, "acsa.xml")


def test_placeholder_files():
    first, broken, last = read("The $T$ is cold .\r\nfish soup\r\n-1\r\nA $T$\nlid\n$T$ works\nIt\n1", "a.raw")
    assert first.fields == {
        "text": "The fish soup is cold .",
        "aspect": "fish soup",
        "start": 4,
        "end": 13,
        "label": "-1",
    }
    assert (broken.error["line"], last.fields["text"]) == (4, "It works")
