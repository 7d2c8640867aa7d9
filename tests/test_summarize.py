"""`senttool summarize`."""

import csv
import io
import random
import tracemalloc
from collections import Counter

import lxml.html
import pytest
from predicted import FAILED, SKIPPED, absent, item, review

from senttool.errors import BadRecord
from senttool.fields import Fields
from senttool.records import Record
from senttool.summary.counting import Settings, summarize_records
from senttool.summary.dates import find_periods

REVIEWS = [
    review("Great battery, great screen.", ("battery", "positive", "Great"), ("screen", "positive"), shop="a"),
    review(
        "Batteries die. Great battery!", ("Batteries", "negative", "die"), ("battery", "positive", "Great"), shop="a"
    ),
    review("The waiter was rude, the staff slow.", ("waiter", "negative", "rude"), ("staff", "negative"), shop="b"),
    review("Broke at once.", (None, "negative", "Broke"), shop="b"),
    review("It came on Monday.", shop="a"),
]


def rows(cli, *options, records=REVIEWS):
    result = cli("summarize", *options, stdin=records)
    assert result.code == 0, result.stderr
    return result.records


def dated(*dates):
    return [review("Good food.", ("food", "positive"), date=date) for date in dates]


def test_variants_are_merged_and_ranked(cli):
    battery, *others = rows(cli)
    assert {name: battery[name] for name in ("aspect", "mentions", "positive", "negative", "net", "terms")} == {
        "aspect": "battery",
        "mentions": 3,
        "positive": 2,
        "negative": 1,
        "net": 0.3333,
        "terms": ["battery", "Batteries"],
    }
    assert (battery["records"], battery["share"], battery["negative_share"]) == (2, 0.4, 0.2)
    assert battery["opinions"][0] == {"term": "great", "polarity": "positive", "mentions": 2}
    assert battery["quotes"][-1] == {"text": "Batteries die.", "polarity": "negative", "source": None}
    assert [row["aspect"] for row in others] == [None, "screen", "staff", "waiter"]


def test_counts_equal_those_of_the_records(cli):
    chance = random.Random(0)
    kinds = ["positive", "negative", "neutral", "conflict", None]
    records = [
        review(
            "ab cd ef", *((term, chance.choice(kinds)) for term in chance.choices(["ab", "cd", "ef"], k=n % 4)), g=n % 3
        )
        for n in range(300)
    ]
    expected = Counter((r["g"], i["term"], i["polarity"] or "unsure") for r in records for i in r["prediction"])
    found = rows(cli, "--by", "g", records=records)
    assert {
        (row["group"], row["aspect"], k or "unsure"): row[k or "unsure"] for row in found for k in kinds
    } == expected
    for row in found:
        own = [r for r in records if r["g"] == row["group"]]
        complaints = sum(
            any((i["term"], i["polarity"]) == (row["aspect"], "negative") for i in r["prediction"]) for r in own
        )
        assert row["negative_share"] == complaints / len(own)


def test_it_says_what_became_of_every_record(cli):
    damaged = {"text": "ab", "prediction": [item("ab", "ab", "positive"), {"polarity": "angry"}]}
    result = cli("summarize", stdin=[*REVIEWS, FAILED, SKIPPED, {"text": "", "prediction": [absent("x")]}, damaged])
    assert "9 records: 4 with mentions, 2 gave nothing, 1 skipped, 2 failed." in result.stderr
    assert result.code == 1 and "<stdin>:9: " in result.stderr
    assert sum(row["mentions"] for row in result.records) == 7


def test_counting_needs_no_text(cli):
    (row,) = rows(cli, records=[{"prediction": REVIEWS[3]["prediction"]}])
    assert (row["negative"], row["quotes"]) == (1, [])


def test_sort_and_top_work_within_each_group(cli):
    found = rows(cli, "--by", "Shop", "--sort", "negative", "--top", "1", records=[*REVIEWS, REVIEWS[2]])
    assert [(row["group"], row["aspect"], row["group_records"]) for row in found] == [
        ("a", "battery", 3),
        ("b", "staff", 3),
    ]


def test_a_missing_group_field_lists_those_there_are(cli):
    result = cli("summarize", "--by", "shop:fortnight", stdin=REVIEWS)
    assert result.code == 2 and "shop, text" in result.stderr and "quarter" in result.stderr


def test_quotes_are_distinct_confident_sentences_of_any_long_text(cli):
    def record(sentence, confidence):
        text = f"{'Words before it. ' * 40}{sentence} {'Words after it. ' * 40}"
        return {"text": text, "prediction": [item(text, "hinge", "negative", confidence=confidence)]}

    best, second = "The hinge snapped within the first week.", "After a month the hinge began to creak."
    weak = [record(f"The hinge is perhaps a little weak, take {n}.", 0.5) for n in range(20)]
    records = [*weak, record("Bad hinge.", 0.99), *[record(best, 0.95)] * 10, record(second, 0.9)]
    assert [quote["text"] for quote in rows(cli, records=records)[0]["quotes"]] == [best, second]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("topics.txt", "# ours\r\n\r\nService: Waiters, staff,\r\n".encode("utf-8-sig")),
        ("topics.txt", "Service = waiter; staff\n".encode("utf-16")),
        ("topics.json", b'{\n "Service": ["waiter", "staff"]\n}'),
        ("topics.csv", b"term,topic\nwaiter,Service\nstaff,service\n"),
        ("topics.csv", b'Topic;Terms\nService;"waiter, staff"\n'),
    ],
)
def test_terms_merge_into_topics(cli, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    service = rows(cli, "--groups", tmp_path / name)[1]
    assert (service["aspect"], service["mentions"], service["records"]) == ("Service", 2, 1)


@pytest.mark.parametrize(
    ("content", "cause"), [("a: x\nb: X\n", "in both 'a' and 'b'"), ("waiter, staff\n", ":1: "), ("", "no topic")]
)
def test_a_doubtful_topics_file_is_refused(cli, tmp_path, content, cause):
    (tmp_path / "topics").write_text(content)
    result = cli("summarize", "--groups", tmp_path / "topics", stdin=REVIEWS)
    assert result.code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-25", "2024-03-25T23:59:59.120-08:00", "2024-03-25 08:00:00 UTC", "2024/3/25", "20240325"),
        *("25.03.2024", "3/25/24 9:05 PM", "25/03/2024, 21:05", "03 25, 2024", "25-Mar-24", "25MAR2024"),
        *("March 25th, 2024", "25th of March 2024", "Mon, 25 Mar 2024 10:00:00 +0100", "2024年3月25日"),
        *("Mon Mar 25 10:00:00 +0000 2024", "Reviewed in India on 25 March 2024", "Mar. 25, 2024 at 9:05 am"),
        *("1711360800", "1711360800000", "1711360800.0", "45376", "2024-Mar-25", "20240325T101500Z"),
        *("25.03.2024 10.15.00", "202403251015"),
    ],
)
def test_dates_as_people_write_them(written):
    assert set(find_periods(written, "day")) - {None} == {"2024-03-25"}


@pytest.mark.parametrize(
    ("written", "unit", "period"),
    [
        ("Sept 2024", "month", "2024-09"),
        ("2024-09", "quarter", "2024-Q3"),
        ("09/2024", "month", "2024-09"),
        ("2024", "year", "2024"),
        ("2024-12-30", "week", "2025-W01"),
        ("03/04/2024", "year", "2024"),
    ],
)
def test_periods(written, unit, period):
    assert find_periods(written, unit) == (period, period)


@pytest.mark.parametrize("written", ["2024", "2024-02-30", "last week", "March 25", "25 March", "13/13/2024", "5"])
def test_what_names_no_month_is_not_guessed(written):
    with pytest.raises(BadRecord):
        find_periods(written, "month")


@pytest.mark.parametrize(
    ("last", "options", "expected"),
    [
        ("25/04/2024", [], [("2024-01", 1), ("2024-04", 2), (None, 1)]),
        ("04/25/2024", [], [("2024-01", 1), ("2024-03", 1), ("2024-04", 1), (None, 1)]),
        ("03/05/2024", ["--date-order", "mdy"], [("2024-01", 1), ("2024-03", 2), (None, 1)]),
    ],
)
def test_a_later_date_settles_whether_the_day_comes_first(cli, last, options, expected):
    found = rows(cli, "--by", "date:month", *options, records=dated("", "01/01/2024", "03/04/2024", last))
    assert [(row["group"], row["mentions"]) for row in found] == expected


@pytest.mark.parametrize(
    ("dates", "words"),
    [(["03/04/2024"], "--date-order"), (["25/04/2024", "04/25/2024"], "<stdin>:1 has '25/04/2024'")],
)
def test_ambiguous_and_mixed_dates_are_refused_by_name(cli, dates, words):
    result = cli("summarize", "--by", "date:month", stdin=dated(*dates))
    assert (result.code, result.stdout) == (2, "") and dates[-1] in result.stderr and words in result.stderr


def test_an_unreadable_date_costs_its_record(cli):
    result = cli("summarize", "--by", "date:month", stdin=dated("2024-03-01", "soon"))
    assert result.code == 1 and "<stdin>:2: " in result.stderr and len(result.records) == 1


def test_citations_per_cited_work_and_per_citing_paper(cli):
    def citation(polarity, citing, cited):
        return review("Unlike [1], we win.", ("[1]", polarity), citing=citing, cited=cited, cited_title=cited and "Old")

    records = [citation("negative", "B", "10.1/x"), *[citation("neutral", "A", "10.1/x")] * 2]
    records += [citation("neutral", "A", None), citation("neutral", "B", None)]
    works = rows(cli, records=records)
    assert [(row["cited"], row["title"], row["mentions"]) for row in works] == [
        ("10.1/x", "Old", 3),
        ("[1] in A", None, 1),
        ("[1] in B", None, 1),
    ]
    assert works[0]["quotes"][0]["source"] == "B"
    critics = rows(cli, "--per", "citing", "--sort", "negative", "--cited", "10.1/x", records=records)
    assert [(row["citing"], row["negative"], row["mentions"]) for row in critics] == [("B", 1, 1), ("A", 0, 2)]


def test_every_format_gives_the_same_figures(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    drawn, page, sheet = (cli("summarize", "--format", form, stdin=REVIEWS).stdout for form in ("table", "html", "csv"))
    assert drawn.splitlines()[1].split()[:6] == ["battery", "3", "40%", "+33", "2", "1"]
    assert lxml.html.fromstring(page).xpath("(//summary)[1]/*/text()") == ["battery", "3", "40%", "+33"]
    first = next(csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff"))))
    assert (first["mentions"], first["share"], first["negative_opinions"]) == ("3", "0.4", "die")


def test_a_page_of_groups_also_ranks_the_whole(cli):
    records = dated("2024-01-05", "2024-01-09", "2024-02-01")
    page = lxml.html.fromstring(cli("summarize", "--by", "date:month", "--format", "html", stdin=records).stdout)
    assert page.xpath("(//summary)[1]/*/text()") == ["food", "3", "100%", "+100"]
    assert [tip.split(":")[0] for tip in page.xpath('//*[@class="plot"]/span/@title')] == ["2024-01", "2024-02"]


@pytest.mark.parametrize("format", ["table", "html"])
@pytest.mark.parametrize("by", [[], ["--by", "date:month"]])
def test_nothing_to_summarize_is_said(cli, format, by):
    result = cli("summarize", "--format", format, *by)
    assert result.code == 0 and "0 records" in result.stdout


def test_memory_does_not_grow_with_the_records():
    def peak(count):
        records = (Record(review(f"lid is w{n}", ("lid", "positive", f"w{n}"))) for n in range(count))
        tracemalloc.start()
        summarize_records(records, Fields(), Settings())
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(20_000) < 1.3 * peak(7_000)
