"""A model that reads documents: what it is shown, and what code makes of its replies."""

import pytest

from planlearn import Agent
from tests.support import files
from tests.support.plans import lookup, written
from tests.support.scripted_model import entry

pytestmark = pytest.mark.usefixtures("large")

FILLER = "".join(f"Paragraph {n} is about the colour of the crates. " for n in range(120))
CORVO = f"This agreement is made with Corvo Ltd (the Supplier).\n\n{FILLER}\n\n"


def replying(*entries):
    return {"entries": list(entries)}


def test_a_row_is_read_once_for_all_its_columns_with_the_document_first(review, model):
    text = f"{CORVO}The annual fee is €84,000. The notice period is 90 days."
    questions = ["What is the annual fee?", "What is the notice period?", "Who is the auditor?"]
    grid = review({"a.md": text, "b.md": text.replace("90", "60")}, *questions)
    assert [cell.shown for cell in grid.cells[:3]] == ["€84,000", "90 days", "Not stated"]
    assert grid.cell(1, 1).text == "60 days"
    first, _ = model.called("Readings")
    assert first.prompt.index(text) < first.prompt.index(questions[0])
    assert not model.called("WrittenPlan")
    assert {(cell.read.pages, cell.read.of) for cell in grid.cells} == {(2, 2)}
    assert len({cell.run_id for cell in grid.cells}) == 6


def test_a_name_chooses_the_document_and_then_hides_none_of_it(folder, model):
    fee = "The Supplier charges $40,000 for each year from 2024 through 2026."
    model.replies["WrittenPlan"] = written(lookup("Corvo", "What is its fee for 2025?", "number"))
    model.replies["Readings"] = replying(entry("$40,000", fee))
    library = {"0001.md": f"{FILLER[:2000]}\n\n{CORVO}{fee}", "0002.md": "Bolt charges $7 in 2025."}
    run = Agent().ask("What is the fee of Corvo for 2025?", sources=folder(library))
    assert (run.short_answer, run.citations[0].quote) == ("$40,000", fee)
    assert "Bolt" not in model.called("Readings")[0].prompt


@pytest.mark.parametrize(
    ("kind", "words", "said", "value", "unit"),
    [
        ("money", "the greater of $1,000,000 or the fees paid", None, None, ""),
        ("number", "4% above the base rate", None, None, ""),
        ("date", "September ___, 2019", None, None, ""),
        ("date", "September ___, 2019", "2019-09-01", None, ""),
        ("money", "unlimited", None, None, ""),
        ("money", "$1.125 per share", None, 1.125, "$"),
        ("money", "$5MM", None, 5_000_000, "$"),
        ("money", "€1.125", None, None, ""),
        ("money", "€1.125", "1125 EUR", 1125, "EUR"),
        ("money", "about $70 in all", "700 USD", None, ""),
        ("duration", "one hundred eighty (180) calendar days", None, 180, "day"),
        ("duration", "ten (10) business days", None, 10, "business day"),
        ("duration", "successive terms of two (2) years", "2 years", 2, "year"),
        ("duration", "from month to month", "1 month", 1, "month"),
        ("date", "the 3rd day of März 2021", "2021-03-03", "2021-03-03", ""),
        ("number", ".5%", None, 0.5, "%"),
        ("number", "−5%", None, -5, "%"),
        ("money", "$100 CAD", None, 100, "CAD"),
        ("money", "5 Mio. PLN", "5000000 PLN", 5_000_000, "PLN"),
        ("money", "whatever it costs", "1 USD", None, ""),
        ("text", "C++", None, "C++", ""),
        ("list", "bolts; nuts", None, ["bolts", "nuts"], ""),
    ],
)
def test_an_answer_keeps_its_words_and_has_a_value_only_if_it_is_one(
    review, model, kind, words, said, value, unit
):
    clause = f"The parties settle on {words}, as they wished."
    model.replies["Readings"] = replying(entry(words, clause, value=said, reason="It says so."))
    (cell,) = review({"a.txt": clause}, "What is settled?", kind=kind).cells
    assert (cell.text, cell.value, cell.unit, cell.reason) == (words, value, unit, "It says so.")
    assert bool(cell.why_no_value) == (value is None)


@pytest.mark.parametrize(
    ("first", "longer"), [("ninety (90) days", "Bolt"), ("the later of 9 months or delivery", None)]
)
def test_periods_are_compared_as_amounts_and_only_if_they_are(folder, model, first, longer):
    periods = {"Arko": first, "Bolt": "six (6) months"}
    texts = {name: f"{name} needs notice of {period}." for name, period in periods.items()}
    model.replies["Readings"] = lambda call: replying(
        *(entry(periods[name], texts[name]) for name in texts if name in call.prompt)
    )
    compare = {"test": "highest", "values": ["{s1}", "{s2}"], "labels": list(periods)}
    steps = [lookup(name, "How much notice?", "number") for name in periods]
    model.replies["WrittenPlan"] = written(*steps, {"compare": compare})
    library = folder({f"{name}.txt": text for name, text in texts.items()})
    assert Agent().ask("Who needs longer, Arko or Bolt?", sources=library).short_answer == longer


@pytest.mark.parametrize(("said", "value"), [("$1,250 million", 1.25e9), ("$1,250 billion", None)])
def test_a_rows_figure_may_have_its_tables_scale_and_no_other(review, model, said, value):
    row = "| Fares | 1,250 | 1,100 |"
    table = f"(in millions)\n\n| | North | South |\n|---|---|---|\n{row}\n| Fuel | 300 | 200 |"
    model.replies["Readings"] = replying(entry(said, row))
    (cell,) = review({"a.md": table}, "What are the northern fares?", kind="money").cells
    assert cell.value == value


def test_an_amendment_in_the_same_file_prevails_and_both_clauses_are_quoted(review, model):
    old, new = "Notice is 30 days.", "Clause 4 is amended to give 75 days."
    overruled = [{"quote": old, "answer": "30 days"}]
    model.replies["Readings"] = replying(entry("75 days", new, overruled=overruled))
    (cell,) = review({"a.txt": f"{old}\n\n{new}"}, "How much notice?", kind="duration").cells
    assert (cell.value, [one.quote for one in cell.evidence]) == (75, [new, old])
    assert "“30 days”" in cell.note


@pytest.mark.parametrize(
    ("kind", "said", "quotes", "why"),
    [
        ("text", "Delaware", ["The law of Delaware governs."], "quote is not in the source"),
        ("text", "Delaware", [], "had no quote"),
        ("text", "Delaware", ["Corvo ... Delaware ... 130 days"], "quote is not in the source"),
        ("duration", "30 days", ["Notice is 130 days."], "figures are not in its quote"),
        ("duration", "30 days", ["30 days"], "quote is not in the source"),
        ("duration", "130 months", ["Notice is 130 days."], "figures are not in its quote"),
        ("text", "Delaware", ["Delaware"], "only the answer again"),
        ("text", "Delaware", ["Delaware law governs.", "Corvo is a Delaware company."], "not in"),
        ("number", "5%", ["Interest is 1.5% of $5 million"], "figures are not"),
        ("money", "$5", ["Interest is 1.5% of $5 million"], "figures are not"),
        ("date", "December 31, 2019", ["until March 31, 2019"], "figures are not"),
        ("yes_no", "notice", ["Notice is 130 days."], "not yes or no"),
    ],
)
def test_a_reply_that_the_source_does_not_bear_out_is_refused_and_is_not_silence(
    review, model, kind, said, quotes, why
):
    model.replies["Readings"] = replying(entry(said, *quotes))
    text = "Corvo is a Delaware company. Notice is 130 days. "
    text += "Interest is 1.5% of $5 million until March 31, 2019."
    (cell,) = review({"a.txt": text}, "What holds?", kind=kind).cells
    assert (cell.shown, cell.missing, cell.evidence) == ("Not verified", "unverified", [])
    assert why in cell.note and cell.confidence < 0.1


@pytest.mark.parametrize(
    "quote",
    [
        "SUBLET THE FLAT",
        "Subletting",
        "The tenant may not ... without the owner's consent",
        "The tenant may not ... consent",
    ],
)
def test_a_quote_is_shown_as_its_whole_clause(review, model, quote):
    clause = "7.2 Subletting. The tenant may not\nsublet the flat without the owner’s consent."
    model.replies["Readings"] = replying(entry("No", quote))
    text = f"Rent is due monthly.\n{clause} Pets are welcome."
    (cell,) = review({"a.txt": text}, "May it be sublet?", kind="yes_no").cells
    assert (cell.text, cell.value, [one.quote for one in cell.evidence]) == ("no", False, [clause])


def test_a_quote_may_leave_out_the_footer_between_two_pages(review, model):
    def first(canvas):
        canvas.drawString(72, 100, "The tenant shall keep the garden")
        canvas.drawString(72, 40, "Draft of the lease")

    lease = files.pdf("Lease.", first, "in good order at all times.")
    quote = "The tenant shall keep the garden in good order at all times."
    model.replies["Readings"] = replying(entry("yes", quote))
    (cell,) = review({"a.pdf": lease}, "Must the garden be kept?", kind="yes_no").cells
    assert (cell.text, cell.evidence[0].locator, cell.read.of) == ("yes", "page 2", 3)


def test_one_bad_entry_is_asked_for_again_and_does_not_lose_the_others(review, model):
    good = entry("Oslo", "It is made in Oslo.")
    model.replies["Readings"] = [replying(good, {"question": 2, "answer": {}}), replying("junk")]
    grid = review({"a.txt": "It is made in Oslo."}, "Where is it made?", "Who sells it?")
    assert [cell.shown for cell in grid.cells] == ["Oslo", "Not verified"]
    assert "Where is it made?" not in model.called("Readings")[1].prompt


def test_a_reply_that_follows_no_schema_to_the_letter_is_taken_as_it_is_meant(review, model):
    loose = entry(True, "It is made in Oslo.", reason=None, overruled=None)
    silent = {"question": 2, "answer": None, "quotes": None}
    model.replies["Readings"] = replying(loose, silent)
    grid = review({"a.txt": "It is made in Oslo."}, "Is it made?", "Is it sold?", kind="yes_no")
    assert [cell.shown for cell in grid.cells] == ["yes", "Not stated"]


def test_a_row_with_a_file_that_cannot_be_read_is_not_said_to_be_silent(review):
    grid = review({"a/terms.txt": "It is blue.", "a/amendment.pdf": b"damaged"}, "Who sells it?")
    assert grid.cells[0].missing == "not_found"


def test_what_does_not_fit_is_read_by_its_best_clauses_with_what_they_lean_on(
    review, model, monkeypatch
):
    monkeypatch.setenv("PLANLEARN_CONTEXT_TOKENS", "6000")
    defined = "“Quiet Hours” means from dusk until dawn."
    excepted = "9.4 Harvest. In autumn all is allowed."
    clause = "Drilling is forbidden in Quiet Hours, but see Section 9.4 below."
    text = f"\n\n{FILLER}\n\n".join(["Lease.", defined, "More.", clause, "More.", excepted, "End."])
    model.replies["Readings"] = replying(entry(None))
    (cell,) = review({"a.md": text}, "When is drilling forbidden?").cells
    (call,) = model.called("Readings")
    assert all(words in call.prompt for words in (defined, clause, excepted))
    assert (cell.shown, cell.missing) == ("Not found", "not_found")
    assert "passages read" in cell.note and len(call.prompt) < len(text) / 2


def test_a_column_is_told_its_own_guideline_and_choices(review, model):
    model.replies["Readings"] = replying(
        entry("gold", "It is of the top grade."), entry(None, question=2)
    )
    lines = ["Which grade?", "choices: Gold; Tin", "guideline: The top is gold.", "Who sells it?"]
    grid = review({"a.txt": "It is of the top grade."}, *lines)
    assert ([one.type for one in grid.questions], grid.cells[0].value) == (
        ["choice", "text"],
        "Gold",
    )
    prompt = model.called("Readings")[0].prompt
    assert "(choice: Gold | Tin)" in prompt and "for question 1: The top is gold." in prompt
