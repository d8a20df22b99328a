from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planlearn.domain.source import Document, Part
from planlearn.formats.split import split
from planlearn.text.sentences import Span, readable, sentences
from planlearn.text.values import periods_in, read_date, read_numbers, same_value

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
messy_text = st.lists(
    st.sampled_from(
        [
            "Word",
            "word",
            ". ",
            "\n",
            "\r\n",
            "\n\n",
            "- ",
            "# ",
            "é",
            "。",
            "J. ",
            "x" * 700,
            " ",
            "|",
        ]
    ),
    max_size=60,
).map("".join)


def split_up(text):
    return [span.of(text) for span in sentences(text)]


def test_sentences_survive_initials_abbreviations_and_wrapped_lines():
    text = "Dr. J. R. Voss signed\nit for Corvo Ltd. on Monday. It cost 1.5 million.\n"
    text += "- First item\n- Second"
    assert split_up(text) == [
        "Dr. J. R. Voss signed\nit for Corvo Ltd. on Monday.",
        "It cost 1.5 million.",
        "First item",
        "Second",
    ]


@seeded
@given(messy_text)
def test_passages_are_spans_in_order_and_lose_no_letter(text):
    passages = split(Document("t", text, [Part(Span(0, len(text)))]), "t.txt").passages
    assert all(text[p.start : p.start + len(p.text)] == p.text for p in passages)
    assert [c for p in passages for c in p.text if c.isalpha()] == [c for c in text if c.isalpha()]


def test_readable_keeps_code_and_wiki_links_and_drops_anchors():
    kept = "Match `^[a-z][0-9]*$` or `__init__`, as [[Naming rules]] says."
    assert readable(f"[[rule-12]]\n[.indent]\n{kept}") == kept


def test_readable_drops_markup_and_anything_like_a_citation_number():
    assert (
        readable("You **must** read [the guide](http://x.test) [3].") == "You must read the guide."
    )
    assert (
        readable("Use `/users/{id}` and snake_case_names")
        == "Use `/users/{id}` and snake_case_names"
    )


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("€84,000", "84000", "EUR"),
        ("1.234,56 EUR", "1234.56", "EUR"),
        ("$1.2 million", "1200000", "$"),
        ("$3m", "3000000", "$"),
        ("99.9%", "99.9", "%"),
        ("0,125", "0.125", ""),
        ("two years", "2", "year"),
        ("-4", "-4", ""),
        ("twenty-five days", "25", "day"),
        ("€84.000", "84000", "EUR"),
        ("1 200", "1200", ""),
        ("$5B", "5000000000", "$"),
        ("1.234", "1.234", ""),
        ("$1.125", "1.125", "$"),
        ("C$5", "5", "CAD"),
        ("$5 AUD", "5", "AUD"),
        ("5 €", "5", "EUR"),
        ("US$5MM", "5000000", "USD"),
        ("ninety (90) days", "90", "day"),
        ("90 (ninety) days", "90", "day"),
        ("one hundred and twenty days", "120", "day"),
        ("two million five hundred thousand", "2500000", ""),
        ("Five Million Dollars ($5,000,000)", "5000000", "$"),
        ("five percent (5%)", "5", "%"),
    ],
)
def test_numbers_are_read_with_their_scale_and_unit(text, amount, unit):
    (number,) = read_numbers(text)
    assert (number.amount, number.unit) == (Decimal(amount), unit)


@pytest.mark.parametrize("text", ["2 March 2024", "March 2nd, 2024", "2024-03-02", "02.03.2024"])
def test_dates_are_read_in_their_usual_spellings(text):
    assert read_date(f"signed on {text} in Oslo") == date(2024, 3, 2)


@pytest.mark.parametrize(
    ("others", "day"),
    [("25/12/2025", date(2025, 4, 3)), ("12/25/25", date(2025, 3, 4)), ("05/06/2025", None)],
)
def test_a_date_that_could_be_either_way_round_is_settled_by_its_document(others, day):
    text = f"Signed 03/04/2025. It ends on {others}."
    assert split(Document("t", text, [Part(Span(0, len(text)))]), "t.txt").dated == day


def test_code_decides_sameness_only_where_it_can():
    assert same_value("2 March 2024", "2024-03-02") is True
    assert same_value("2 weeks", "14 days") is True
    assert same_value("45 days", "90 days") is False
    assert same_value("Dutch", "the Netherlands") is None
    assert same_value("Talca", "Talca, Chile") is True
    assert same_value("refundable", "non-refundable") is None
    assert same_value("not exclusive", "non-exclusive") is None
    assert same_value("yes", "no") is False
    assert same_value("€84,000", "$84,000") is False
    assert same_value("$84,000", "84,000 CAD") is True
    assert same_value("03/04/2025", "3 April 2025") is None
    assert same_value("€500 per month", "€500 per year") is None
    assert same_value("30 days", "30 days' written notice") is None
    assert same_value("York", "New York") is None


def test_a_figure_is_not_taken_for_a_year():
    assert periods_in("Who approved INV-1234, above 2000 euros, in 2024 or 2019?") == [
        "2024",
        "2019",
    ]


def test_a_year_of_two_digits_is_not_far_ahead():
    assert [read_date(text).year for text in ("31/01/65", "31/01/30")] == [1965, 2030]
