"""CSV, TSV and workbooks as people save them."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from reading import read, rows, texts

from senttool.errors import InputError

CLEAN = [{"id": "007", "text": "Good, but; slow"}, {"id": "8", "text": "Fine"}]


@pytest.mark.parametrize("name", ["a.csv", "<stdin>"])
@pytest.mark.parametrize(
    "data",
    [
        'id,text\r\n007,"Good, but; slow"\r\n8,Fine\r\n',
        'id;text\r007;"Good, but; slow"\r8;Fine',
        "id\ttext\n007\tGood, but; slow\n8\tFine\n",
        "id|text\n007|Good, but; slow\n8|Fine\n",
        '"id", "text"\n"007", "Good, but; slow"\n"8", "Fine"\n',
        'sep=;\nid;text\n007;"Good, but; slow"\n8;Fine\n',
        'Comments\n\nid, text ,,\n,,,\n007,"Good, but; slow",,\n\n8,Fine\n',
        'Reviews;\nExported:;today\nid;text\n007;"Good, but; slow"\nid;text\n8;Fine\n',
        'Our reviews, all of them\n\n,id,text\n,007,"Good, but; slow"\n,8,Fine\n',
    ],
)
def test_untidy_tables_read_as_the_clean_one(data, name):
    assert rows(data, name) == CLEAN


def test_a_title_is_reported():
    notes = []
    read("Survey\nid,text\n1,a\n", "a.csv", notify=notes.append)
    assert notes == ["a.csv: the header is on line 2; what is above it is left out."]


def test_header_names():
    assert rows(",text,text,text_2,\n0,a,b,c,d", "a.csv") == [
        {"column_1": "0", "text": "a", "text_3": "b", "text_2": "c", "column_5": "d"}
    ]
    assert rows("id;text;price, EUR\n1;a;2,5", "a.csv")[0]["price, EUR"] == "2,5"
    assert rows('id,"Your\nname",text\n1,a,b', "a.csv") == [{"id": "1", "Your\nname": "a", "text": "b"}]
    assert rows("kind;said\ntext;hello\n", "a.csv") == [{"kind": "text", "said": "hello"}]
    assert rows("id,How was it?\n1,Fine\n", text=["how was it?"]) == [{"id": "1", "How was it?": "Fine"}]


def test_a_single_column_keeps_its_commas():
    data = 'text\nGood, review, cheap\n"Two\nlines"\n"Nice" try\ntext\n'
    assert texts(data, "a.csv") == ["Good, review, cheap", "Two\nlines", '"Nice" try', "text"]


@pytest.mark.parametrize(
    "cells",
    [
        ['"Best ever', 'a screen of 5"'],
        ['"Wow"', "ok"],
        ['"Great" food', '"Good, cheap"'],
        ['say "hi" now', '"a'],
        ['"'],
    ],
)
def test_quotes_in_an_unquoted_tsv_stay(cells):
    assert texts("id\ttext\n" + "".join(f"1\t{cell}\n" for cell in cells), "a.tsv") == cells


def test_a_quoted_tsv():
    assert texts('id\ttext\n1\t"a ""b"""\n2\t"c\nd"\n3\t"e, f"\n4\t""\n', "a.tsv") == ['a "b"', "c\nd", "e, f", ""]
    assert texts('"id"\t"text"\n"1"\t"a"\n', "a.tsv") == ["a"]


def test_a_stray_quote_costs_only_its_line():
    assert texts('id,text\n1,"open\n2,b\n3,"c\r\nd"\n4,"cut off', "a.csv") == [2, "b", "c\r\nd", 6]


def test_rows_of_the_wrong_width():
    long, short = read("text,stars\nGood, but slow,5\nFine\n", "a.csv")
    assert "3 cells and the header 2" in long.error["cause"]
    assert long.fields["column_3"] == "5"
    assert short.fields == {"text": "Fine", "stars": ""}


def test_a_nul_in_the_header_does_not_stop_the_dialect_detector():
    assert texts("id\0;text\n1;a") == ["a"]


def saved(workbook):
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def test_workbook_cells_read_as_they_show():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Data")
    for row in [
        ["Title"],
        [],
        ["id", "text", "price", "day", "ok"],
        [7, "a_x000D_\nb", 0.1 + 0.2, datetime.date(2024, 1, 2), True],
    ]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    notes = []
    (record,) = read(saved(workbook), notify=notes.append)
    assert record.fields == {"id": "007", "text": "a\r\nb", "price": "0.3", "day": "2024-01-02", "ok": "TRUE"}
    assert record.line == 4
    assert "'Data'" in notes[0]


def test_workbook_bomb_and_damage_are_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 5_000_000)
    assert "100 times" in read(file.getvalue(), "a.xlsx")[0].error["cause"]
    with pytest.raises(InputError, match=r"not an \.xlsx workbook"):
        read(saved(openpyxl.Workbook())[:500], "a.xlsx")
