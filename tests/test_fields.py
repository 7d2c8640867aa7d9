"""Texts, aspects and labels in a record, and where a term occurs."""

import pytest
from reading import read

from senttool.errors import BadRecord, UsageError
from senttool.fields import Fields, lookup
from senttool.records import Gold, Query, Record, Text
from senttool.terms import find_term, locate, term_key

TEXT = "Good soup, cold rice"


def gold(task="absa", fields=None, **values):
    fields, record = fields or Fields(), Record({"text": TEXT, **values})
    return fields.gold(record, fields.texts(record), task)


def queries(**values):
    return Fields().queries(Record(values), [Text(None, TEXT)])


def test_an_obvious_text_field_is_named_once():
    notes = []
    fields = Fields(notify=notes.append)
    for _ in range(2):
        assert fields.texts(Record({"Review Text": "a", "comments": 3})) == [Text("Review Text", "a")]
    assert fields.texts(Record({"TEXT": None, "body": "b"})) == [Text(None, "")]
    assert len(notes) == 1
    assert "'Review Text'" in notes[0]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"id": 1, "said": "a"}, "'id', 'said'.*--text"),
        ({"body": "a", "comment": "b"}, "'body', 'comment'.*--text"),
        ({"text": 5}, "must be a string"),
        ({"reviews": [{"text": "Good."}]}, "unwrap them"),
        ({"text": "a" * 1_000_001}, "1,000,000"),
    ],
)
def test_unusable_text(values, cause):
    with pytest.raises(BadRecord, match=cause):
        Fields().texts(Record(values))


def test_paths_and_several_texts():
    record = Record({"Title": "Rice", "review": {"Body": TEXT}, "aspects": [{"term": "soup", "start": 5, "end": 9}]})
    fields = Fields(text=["title", "review.body", "absent"])
    texts = fields.texts(record)
    assert texts == [Text("title", "Rice"), Text("review.body", TEXT), Text("absent", "")]
    assert fields.queries(record, texts) == [Query("soup", (5, 9), "review.body")]
    assert locate(Query("rice"), texts) == [(texts[0], (0, 4)), (texts[1], (16, 20))]
    assert Fields(text=["title", "text"]).texts(Record({"text": "a"})) == [Text("title", ""), Text("text", "a")]
    assert (lookup({"a.b": 1, "a": {"b": 2}}, "a.b"), lookup({"a": [3]}, "a.0")) == (1, 3)


def test_only_an_input_that_lacks_the_text_throughout_is_a_usage_error():
    assert [record.line for record in Fields().require(read('{oops\n{"id": 1}\n{"text": "a"}\n{"id": 2}'))] == [
        1,
        2,
        3,
        4,
    ]
    for records in (read('{"said": "a"}\n{"said": "b"}'), read("id,said\n1,a", "a.csv")):
        with pytest.raises(UsageError, match=r"'said'.*--text"):
            list(Fields().require(records))
    with pytest.raises(UsageError, match="--label-field"):
        list(Fields(label="stars").require(read('{"text": "a"}')))


def test_named_aspects():
    assert queries() is queries(aspect="") is queries(aspects=None) is None
    assert queries(aspects=[]) == queries(aspects="[]") == []
    assert queries(Aspect="soup", start="5", end="9.0") == [Query("soup", (5, 9))]
    assert queries(aspect="soup, hot", start="2024-01-02", end="2024-01-03") == [Query("soup, hot")]
    for value in (["soup", {"term": "rice"}, {"term": None}], "soup; rice", "['soup', 'rice']", '["soup","rice"]'):
        assert queries(aspects=value) == [Query("soup"), Query("rice")]


@pytest.mark.parametrize("offsets", [(4, 8), (5, None), (-4, 20), (16, 99), (True, 9), (5.5, 9), (9, 5)])
def test_offsets_that_do_not_fit(offsets):
    with pytest.raises(BadRecord):
        queries(
            aspects=[{"term": "soup" if offsets[0] in range(10) else "rice", "start": offsets[0], "end": offsets[1]}]
        )


def test_gold_items():
    cold = {"term": "cold", "start": 11, "end": 15}
    items = [{"term": "soup", "polarity": "POS"}, {"term": None, "polarity": "n", "opinions": [cold]}]
    assert gold(aspects=items) == [Gold("soup", None, "positive"), Gold(None, None, "negative", None, ((11, 15),))]
    assert gold(aspects=[]) == []
    assert gold(aspects=["soup"]) is gold(aspect="soup", label=" ") is gold("citation") is None
    assert gold(aspect="wine", label=None) == [Gold("wine", None, None)]
    assert gold(term="soup", Sentiment="none") == [Gold("soup", None, "none")]
    assert gold("citation", label="o", start=5, end=9) == [Gold("soup", (5, 9), "neutral")]
    assert gold(fields=Fields(label="y", aspect="x"), x="soup", y="neg") == [Gold("soup", None, "negative")]
    with pytest.raises(BadRecord, match="--aspect-field"):
        gold(label="positive")


def test_only_a_list_names_all_aspects():
    labelled = {"term": "a", "polarity": "p"}
    records = [{"aspects": []}, {"aspects": [labelled]}, {"aspects": [labelled, "b"]}, {"aspect": "a"}, {}]
    assert [Fields().is_complete(Record(values)) for values in records] == [True, True, False, False, False]


def labels(values, mapping=None):
    fields = Fields(labels=mapping)
    found = [gold("citation", fields, label=value)[0].label for value in values]
    fields.check_labels()
    return found


@pytest.mark.parametrize(
    ("values", "mapping"),
    [
        ([" Negative.", "NEU", "ｐ"], None),
        ([-1, "0.0", "+1"], None),
        ([0, "1", 2.0], "0=neg, 1=neutral, 2=Positive"),
        ([0, 1, 2], "negative,neutral,positive"),
        (["Bad", "neutral", 5], "bad=negative,5=positive"),
    ],
)
def test_label_spellings(values, mapping):
    assert labels(values, mapping) == ["negative", "neutral", "positive"]


@pytest.mark.parametrize(("values", "mapping"), [([0, 1, 2], None), ([0, 1], None), ([5], None), ([], "0=glad")])
def test_ambiguous_labels_ask_for_the_option(values, mapping):
    with pytest.raises(UsageError, match="--labels"):
        labels(values, mapping)


@pytest.mark.parametrize(
    ("values", "mapping"), [(["glad"], None), (["conflict"], None), ([1], "0=negative"), (["p", 7], None)]
)
def test_an_unknown_label_is_a_bad_record(values, mapping):
    with pytest.raises(BadRecord, match="--labels"):
        labels(values, mapping)


def test_predicted_csv_is_read_back():
    records = read(
        "said,aspect,prediction_field,prediction_start,prediction_end,prediction_term,prediction_polarity,label\n"
        "'=) soup,x,said,3,7,soup,positive,neg\n"
        '"a\nb rice",x,said,5,9,rice,positive,neutral\n'
        "soup,x,said,0,4,soup,positive,\n"
        "hot tea,x,,,,tea,,positive\n"
        "nothing,x,,,,,,\n",
        "a.csv",
    )
    fields = Fields()
    assert [fields.gold(record, fields.texts(record), "absa") for record in fields.require(records)] == [
        [Gold("soup", (3, 7), "negative", "said")],
        [Gold("rice", (4, 8), "neutral", "said")],
        None,
        [Gold("tea", None, "positive")],
        None,
    ]
    assert fields.texts(records[3]) == [Text("said", "hot tea")]
    assert not fields.is_complete(records[0])


def test_a_predicted_row_names_its_own_text():
    records = read("title,text,prediction_field,prediction_term,prediction_polarity\na,b,title,,\na,b,text,,\n")
    assert [Fields().texts(record) for record in records] == [[Text("title", "a")], [Text(None, "b")]]


@pytest.mark.parametrize(
    ("text", "term", "found"),
    [
        ("Price, prices, priceless, PRICE's", "price", ["Price", "prices", "PRICE"]),
        ("One battery, two batteries", "batteries", ["battery", "batteries"]),
        ("dishes, glasses, a glass", "glass", ["glasses", "glass"]),
        ("battery\u00a0life, battery-life, battery. Life", "battery life", ["battery\u00a0life", "battery-life"]),
        ("😀 cafe\u0301 cafe", "Café", ["cafe\u0301"]),
        ("İİ Straße", "STRASSE", ["Straße"]),
        ("the chef’s menu", "chef's menus", ["chef’s menu"]),
        ("C++ and C", "c++", ["C++"]),
        ("a a a", "a a", ["a a"]),
        ("new news", "news", ["news"]),
        ("anything", " ", []),
    ],
)
def test_find_term(text, term, found):
    assert [text[start:end] for start, end in find_term(text, term)] == found


@pytest.mark.parametrize(
    "pair",
    ["Fry fries", "cookie Cookies", "knife knives", "box boxes", "bus buses", "menu menus", "shoe shoes", "TV TVs"],
)
def test_term_key_joins_singular_and_plural(pair):
    assert len(set(map(term_key, pair.split()))) == 1
    assert term_key(pair.split()[0]) != term_key("other")
