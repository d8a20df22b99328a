"""A small model: the few clauses that it is shown, and how far its odds are trusted."""

import re

import pytest

from planlearn import Agent
from tests.support.scripted_model import leaning, outlined, understood

NOTICE = "What is the notice period for Arko?"
FILLER = "".join(f"Paragraph {n} is about the colour of the crates. " for n in range(120))


def reading_days(call):
    return {"answer": next(iter(re.findall(r"\d+ days", call.prompt)), "unknown")}


def test_a_clause_far_below_the_name_is_read_and_little_else(folder, model):
    clause = "The Supplier's notice period is 90 days."
    text = f"This is made with Arko Ltd (the Supplier). {FILLER}{clause}"
    run = Agent().ask(NOTICE, sources=folder({"0001.md": text}))
    assert run.short_answer == "90 days"
    assert run.citations[0].quote == clause
    assert sum(len(call.prompt) for call in model.called("Reading")) < 800


def test_the_newer_document_prevails_and_both_are_shown(folder, model):
    model.replies["Reading"] = reading_days
    old = "# Arko terms 2023\n\nThe notice period is 60 days."
    new = "# Arko terms 2025\n\nThe cartons are blue. To cancel, give 90 days' notice."
    run = Agent().ask(NOTICE, sources=folder({"a.md": old, "b.md": new}))
    assert run.short_answer == "90 days"
    assert [citation.source for citation in run.citations] == ["b.md", "a.md"]


def test_the_document_of_the_year_that_is_asked_about_prevails(folder):
    fees = {2024: "€58,200", 2025: "€84,000"}
    texts = {f"{year}.md": f"# Arko terms\n\nThe annual fee is {fees[year]}." for year in fees}
    run = Agent().ask("What is the annual fee for Arko in 2024?", sources=folder(texts))
    assert run.short_answer == "€58,200"


@pytest.mark.parametrize(
    ("said", "odds", "text", "confidence"),
    [
        ("yes", {"yes": 0.9, "no": 0.1}, "yes", 0.9),
        ("yes", {"yes": 0.45, "no": 0.3}, None, 0.55),
        ("no", {"yes": 0.01, "no": 0.97}, "no", 0.97),
        ("no", {"yes": 0.1, "no": 0.7}, None, 0.9),
    ],
)
def test_its_odds_decide_a_yes_or_no_and_are_its_confidence(
    review, model, said, odds, text, confidence
):
    model.replies["Reading"] = leaning({"answer": said}, **odds)
    (cell,) = review({"a.txt": "Cats may stay."}, "Are pets allowed?", kind="yes_no").cells
    assert (cell.text, cell.confidence, len(cell.evidence)) == (text, confidence, bool(text))


@pytest.mark.parametrize(("chance", "text"), [(0.95, "ninety (90) days"), (0.3, None)])
def test_a_figure_is_as_the_source_words_it_and_stands_only_if_affirmed(
    review, model, chance, text
):
    model.replies["Reading"] = leaning({"answer": "90 days"}, unknown=0.001)
    model.replies["Affirmed"] = leaning({"answer": "yes"}, yes=chance, no=1 - chance)
    source = {"a.txt": "Paint dries in ninety (90) days."}
    assert review(source, "How long does it take?", kind="duration").cells[0].text == text


@pytest.mark.parametrize(("chance", "text"), [(0.9, "ten days"), (0.2, None)])
def test_a_period_in_a_long_document_must_hold_as_a_statement(review, model, chance, text):
    model.replies["Reading"] = leaning({"answer": "ten days"}, unknown=0.001)
    model.replies["Statement"] = {"answer": "Paint takes ten days to dry."}
    model.replies["Restated"] = leaning({"answer": "true"}, true=chance, unknown=1 - chance)
    files = {"a.txt": f"{FILLER}\n\nPaint is sent to dry within ten days.\n\n{FILLER}"}
    (cell,) = review(files, "How long does paint take to dry?", kind="duration").cells
    assert cell.text == text
    assert "Statement: Paint takes ten days to dry." in model.called("Restated")[0].prompt


def test_the_name_of_a_day_alone_is_a_doubtful_date(review, model):
    model.replies["Reading"] = leaning({"answer": "Opening Day"}, unknown=0.001)
    files = {"a.md": "The shop will open on the Opening Day."}
    (cell,) = review(files, "On which day will the shop open?", kind="date").cells
    assert (cell.text, cell.value, cell.confidence) == ("Opening Day", None, 0.5)


def test_a_date_needs_no_space_after_its_comma(review, model):
    model.replies["Reading"] = {"answer": "May 14,2021"}
    files = {"a.md": "The shop opened on May 14,2021."}
    assert review(files, "When did it open?", kind="date").cells[0].value == "2021-05-14"


def test_a_date_prevails_over_the_name_of_one(review, model):
    def copy(call):
        return {"answer": "Opening Day" if "Opening Day" in call.prompt else "4 May 2021"}

    model.replies["Reading"] = copy
    named, dated = "The shop will open on the Opening Day.", "Trade begins on 4 May 2021."
    files = {"a.md": f"# Opening\n\n{named}\n\n# Plans\n\n{dated}"}
    (cell,) = review(files, "On which day will the shop open?", kind="date").cells
    assert (cell.value, len(model.called("Reading"))) == ("2021-05-04", 2)


@pytest.mark.parametrize(("same", "value"), [("yes", 70), ("no", None)])
def test_the_model_says_whether_the_words_around_a_figure_change_it(review, model, same, value):
    model.replies["Reading"] = {"answer": "a flat $70 or so"}
    model.replies["Affirmed"] = {"answer": same}
    (cell,) = review(
        {"a.txt": "It costs a flat $70 or so."}, "What is the fee?", kind="money"
    ).cells
    assert (cell.text, cell.value) == ("a flat $70 or so", value)


def test_a_bare_figure_gets_its_own_unit_and_is_not_taken_for_a_part_of_another(review, model):
    model.replies["Reading"] = {"answer": "30"}
    source = {"a.txt": "A fee of $1,300 is due within 30 days."}
    assert review(source, "How soon is it due?", kind="number").cells[0].text == "30 days"


def test_a_copied_sentence_is_no_date(review, model):
    sentence = "This lease shall take effect on the day when both have signed it"
    model.replies["Reading"] = {"answer": sentence}
    assert review({"a.txt": f"{sentence}."}, "When is it of?", kind="date").cells[0].text is None


def test_the_name_of_a_date_gives_way_to_the_date(review, model):
    model.replies["Reading"] = [{"answer": "Opening Day"}, {"answer": "4 May 2021"}]
    files = {"a.md": 'The shop opens on 4 May 2021 (the "Opening Day").'}
    assert review(files, "When does it open?", kind="date").cells[0].value == "2021-05-04"


def test_three_ways_to_have_no_answer_are_kept_apart(review, model):
    model.replies["Reading"] = lambda call: {
        "answer": "Oslo" if "Tin" in call.prompt else "unknown"
    }
    texts = {"a.txt": "Crates are blue.", "b.txt": FILLER, "c.txt": "Tin is used."}
    absent, partly, refused = review(texts, "Where are the crates made?").cells
    assert [one.shown for one in (absent, partly, refused)] == [
        "Not stated",
        "Not found",
        "Not verified",
    ]
    assert re.search(r"not found in the \d passages? read", partly.note)
    assert refused.confidence < partly.confidence < absent.confidence


def test_a_heading_alone_is_not_offered_before_its_clause(review, model):
    clause = "The tenant shall insure the flat against fire."
    text = f"# Contents\n\nInsurance\n\n# Terms\n\n{clause}"
    model.replies["Reading"] = {"answer": "yes"}
    (cell,) = review({"a.md": text}, "Insurance | Is insurance required?", kind="yes_no").cells
    assert cell.evidence[0].quote == clause


def test_a_question_in_another_language_finds_an_english_clause(folder, model):
    model.replies["Understanding"] = understood("task", language="de")
    model.replies["Outline"] = outlined("Arko")
    model.replies["Translation"] = {"english": NOTICE}
    model.replies["Reading"] = reading_days
    text = f"This is made with Arko Ltd. {FILLER}The notice period is 90 days. {FILLER}"
    run = Agent().ask("Wie lang ist die Kündigungsfrist für Arko?", sources=folder({"a.md": text}))
    assert run.short_answer == "90 days"


@pytest.mark.parametrize("before", ["See Annex 10 for the rest. ", "10\tBILLS\n\nWe send them. "])
def test_a_bare_figure_is_the_length_of_time_and_not_a_number_before_it(review, model, before):
    model.replies["Reading"] = {"answer": "10"}
    text = f"{before}Bills are due in ten (10) days."
    (cell,) = review({"a.txt": text}, "When are bills due?", kind="duration").cells
    assert (cell.text, cell.value) == ("ten (10) days", 10)


def test_a_length_of_time_is_asked_for_again_when_much_more_was_copied(review, model):
    words = "keys are returned within 5 days and the deposit within 20 days"
    model.replies["Reading"] = [{"answer": words}, {"answer": "20 days"}]
    files = {"a.txt": f"At the end, {words}."}
    assert review(files, "When is the deposit repaid?", kind="duration").cells[0].value == 20


def test_a_bare_figure_in_a_table_may_be_a_length_of_time(review, model):
    model.replies["Reading"] = [{"answer": "30"}, {"answer": "12 months"}]
    table = "| Pass | Warning (days) | Valid for |\n|---|---|---|\n| Gold | 30 | 12 months |"
    (cell,) = review({"a.md": table}, "How much warning is given?", kind="duration").cells
    assert cell.text == "30"


def test_a_clauses_number_gives_way_to_the_length_of_time(review, model):
    model.replies["Reading"] = [{"answer": "12"}, {"answer": "one year"}]
    files = {"a.txt": "Subject to part 12, the pass is valid for one year."}
    assert review(files, "How long is it valid?", kind="duration").cells[0].text == "one year"


def test_a_sum_is_asked_for_again_when_its_whole_sentence_was_copied(review, model):
    sentence = "The tenant pays a monthly rent of $4,000, in arrears"
    replies = iter([sentence, "$4,000"])
    model.replies["Reading"] = lambda call: {"answer": next(replies)}
    assert review({"a.txt": f"{sentence}."}, "What rent?", kind="money").cells[0].value == 4000


def test_a_heading_that_says_the_question_again_is_no_answer(folder, model):
    model.replies["Reading"] = [{"answer": "Delivery Place."}, {"answer": "Dock 9"}]
    text = "# Arko\n\nDelivery Place. Goods go to Dock 9."
    run = Agent().ask("At what place does Arko get its goods?", sources=folder({"a.md": text}))
    assert run.short_answer == "Dock 9"
