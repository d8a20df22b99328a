"""How a small model reads a subject's contracts and letters."""

NOTICE = "What is the notice period for Arko?"


def reading_days(call):
    return {
        "answer": next((f"{n} days" for n in (14, 60, 90) if f"{n} days" in call.prompt), "unknown")
    }


async def test_the_newer_record_wins_in_other_words_and_both_are_shown(user, model, folder):
    model.replies["Reading"] = reading_days
    old = "# Arko terms 2023\n\nThe notice period is 60 days."
    new = "# Arko terms 2025\n\nThe cartons are blue. To cancel, give 90 days' notice."
    run = await user.ask(NOTICE, sources=[folder({"a.md": old, "b.md": new})])
    assert run.short_answer == "90 days"
    assert [citation.source for citation in run.citations] == ["b.md", "a.md"]
    assert not any("cartons" in call.prompt for call in model.calls)


async def test_a_figure_in_a_sentence_on_something_else_is_not_offered(user, model, folder):
    model.replies["Reading"] = reading_days
    files = {"a.md": "# Arko terms\n\nThe paint on the cartons dries in 14 days."}
    run = await user.ask(NOTICE, sources=[folder(files)])
    assert (run.status, model.called("Reading")) == ("unanswered", [])
    assert "It is not stated in “Arko terms”" in run.answer


async def test_code_and_not_the_model_holds_a_record_to_its_year(user, model, folder):
    files = {
        f"{year}.md": f"# Arko terms\n\nThe annual fee is {fee}."
        for year, fee in {2024: "€58,200", 2025: "€84,000"}.items()
    }
    run = await user.ask("What is the annual fee for Arko in 2024?", sources=[folder(files)])
    assert run.short_answer == "€58,200"
    assert "2024" not in model.called("Reading")[0].prompt
