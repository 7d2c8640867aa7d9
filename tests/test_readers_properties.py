"""What is written is read back, however it is cut into reads, and damage never crashes a reader."""

import csv
import gzip
import io
import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import Pipe, rows, stream

from senttool.errors import BadRecord, SenttoolError
from senttool.fields import Fields

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
cells = st.text("ab é😀\",;\t\n\r'\\{}[]", max_size=8)
values = st.recursive(
    st.none() | st.integers(-(10**30), 10**30) | st.floats(allow_nan=False, allow_infinity=False) | cells,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(cells, inner, max_size=3),
    max_leaves=5,
)


def in_pieces(data, size):
    return Pipe(data[at : at + size] for at in range(0, len(data), size))


@seeded
@given(
    st.lists(st.fixed_dictionaries({"text": cells, "more": values}), min_size=1, max_size=4),
    st.sampled_from(["lines", "array", "indented array", "indented objects"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 50),
)
def test_json_comes_back_unchanged(objects, layout, encoding, size):
    indent = 2 if "indented" in layout else None
    documents = [objects] if "array" in layout else objects
    data = "".join(json.dumps(document, indent=indent, ensure_ascii=False) + "\r\n" for document in documents)
    lines = [record.to_json() for record in stream(in_pieces(data.encode(encoding), size))]
    assert list(map(json.loads, lines)) == objects
    assert not any(b"\n" in line or b"\r" in line for line in lines)


@seeded
@given(
    st.lists(st.tuples(cells, cells), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
    st.integers(1, 50),
)
def test_tables_come_back_unchanged(pairs, delimiter, quoting, is_compressed, size):
    table = [("id", "text", "note"), *((str(number), *pair) for number, pair in enumerate(pairs))]
    csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(table)
    data = gzip.compress(file.getvalue().encode()) if is_compressed else file.getvalue().encode()
    assert [tuple(record.fields.values()) for record in stream(in_pieces(data, size))] == table[1:]


SAMPLES = [
    '{"text": "a café", "aspects": [{"term": "café", "start": 2, "end": 6, "polarity": "pos", "opinions": ["a"]}]}\n'
    * 2,
    '[\n {"Review": "a b", "aspect": "b", "start": 2, "end": 3, "label": -1},\n "c"\n]',
    'Title\nid,text,aspects,label\n1,"a, ""b""\nc",[\'a\'],n\n2,d,d;e,1\n',
    'text\tprediction_term\tprediction_start\tprediction_end\tprediction_polarity\tlabel\n"a" b\tb\t4\t5\t\tp\n',
    "a $T$\nb\n1\n$T$ c\nd\n-1\n",
    '<?xml version="1.0" encoding="cp1250"?><sentences><sentence><text>a b</text><aspectTerm term="b" from="2" to="3" '
    'polarity="neutral"/><Opinion target="a" from="0" polarity="positive" opinion_phrase="b"/></sentence></sentences>',
]
SPLINTERS = [
    *(bytes([byte]) for byte in b'"\\\n\r\t,;[]{}<>&\0\xff-9 '),
    *(
        b"null",
        b"NaN",
        b"1e999",
        b"[]",
        b"{}",
        b"true",
        b"\\ud800",
        b"9" * 30,
        b"\xef\xbb\xbf",
        b"text",
        b"&x;",
        b"$T$",
    ),
]


def damage(data, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(data))
        splinter = chance.choice([b"", chance.choice(SPLINTERS), data[chance.randint(0, len(data)) :][:12]])
        data = data[:at] + splinter + data[at + chance.choice([0, 0, 1, 3, 8]) :]
    return data


def check_survives(data, **options):
    """Whatever the bytes, each record is a JSON line, and offsets that are accepted fit."""
    with suppress(SenttoolError):
        for record in stream(Pipe([data]), **options):
            assert isinstance(json.loads(record.to_json()), dict)
            assert b"\n" not in record.to_json()
            for task in ("absa", "citation"):
                with suppress(BadRecord):
                    found = Fields().texts(record)
                    for item in [*(Fields().gold(record, found, task) or ()), *(Fields().queries(record, found) or ())]:
                        assert item.span is None or found[0].text[slice(*item.span)] == item.term


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_damage_never_crashes(sample):
    assert rows(sample)
    chance = random.Random(0)
    for _ in range(200):
        check_survives(damage(sample.encode(), chance))
