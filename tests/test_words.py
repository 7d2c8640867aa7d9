import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from senttool.atp.passages import citation_passages, passage_index, review_passages
from senttool.atp.spelling import respell
from senttool.words import sentence_spans, split_words

UNTIDY_TEXT = st.lists(
    st.sampled_from(["a", "Bc", " ", ".", "!", "?", "\n", "<br>", "é", "e\u0301", "👍🏽", "’t", "\u200b", "[1]", ","]),
    max_size=40,
).map("".join)


def cut(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The food's great!!!", ["The", "food", "'s", "great", "!!!"]),
        ("didn’t work", ["didn’t", "work"]),
        ("cafe\u0301\u00a0ok", ["cafe\u0301", "ok"]),
        ("good<br />bad<b>ly</b>", ["good", "bad", "ly"]),
        ("fish &amp; chips👍🏽", ["fish", "&amp;", "chips", "👍🏽"]),
    ],
)
def test_words(text, words):
    assert cut(text, split_words(text)) == words


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Good food. bad service!Never again", ["Good food.", "bad service!", "Never again"]),
        ("Great screen.Battery is bad", ["Great screen.", "Battery is bad"]),
        ("GREAT SCREEN.BATTERY IS BAD", ["GREAT SCREEN.", "BATTERY IS BAD"]),
        ("Fine<br>Awful\nSlow", ["Fine", "Awful", "Slow"]),
        ("a line that was\nwrapped by hand", ["a line that was\nwrapped by hand"]),
        ("a line that was\r\nwrapped by hand", ["a line that was\r\nwrapped by hand"]),
        ("Dr. X charged 4.50 on amazon.com, e.g. twice", ["Dr. X charged 4.50 on amazon.com, e.g. twice"]),
        ("The battery? Terrible. Avoid.", ["The battery? Terrible.", "Avoid."]),
        ("It was... not good... The end", ["It was... not good...", "The end"]),
    ],
)
def test_sentences(text, sentences):
    assert cut(text, sentence_spans(text)) == sentences


@settings(derandomize=True, max_examples=150, deadline=None)
@given(UNTIDY_TEXT, st.integers(4, 9))
def test_passages_hold_every_word_once_within_the_window(text, window):
    passages = review_passages(text, (), window)
    assert [word for passage in passages for word in passage.words] == split_words(text)
    assert all(0 < len(passage.words) <= window for passage in passages + citation_passages(text, window))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(UNTIDY_TEXT.filter(bool), st.data())
def test_any_span_has_words_in_some_passage(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    span = (start, data.draw(st.integers(start + 1, len(text))))
    for passages in (review_passages(text, [span], 6), citation_passages(text, 6)):
        passage = passages[passage_index(passages, span)]
        first, end = passage.bounds(span)
        assert 0 <= first < end <= len(passage.words)


def test_an_aspect_with_a_stop_in_it_is_not_cut_in_two():
    text = "Yahoo! Mail is slow. Fine otherwise."
    first, _ = review_passages(text, [(0, 11)], 96)
    assert first.span(first.bounds((0, 11))) == (0, 11)


def test_a_marker_is_one_word_that_hides_its_names():
    (one,) = citation_passages("Unlike AUTHOR et al. (2004), we scale.", 96)
    (other,) = citation_passages("Unlike [3, 4], we scale.", 96)
    assert one.forms == other.forms
    assert one.words[1] == (7, 27)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (" AWFUL", " awful"),
        (" I", " I"),
        (" isn’t", " isn't"),
        (" &amp;", " &"),
        ("👎🏽", " bad"),
        (" ｇｏｏｄ", " good"),
    ],
)
def test_spelling(typed, read):
    assert respell(typed) == read
