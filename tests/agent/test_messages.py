"""What is done with each part of a message, once the model has said what it is."""

import pytest

from planlearn import Agent, Memory
from tests.support.commands import cli, cli_json
from tests.support.plans import OFFICE, fee, written
from tests.support.scripted_model import leaning, outdating, understanding, understood

FEE = "What is the annual fee for {}?"


@pytest.fixture
def say(agent, model):
    """Says it in one conversation, to a model that takes it for these parts."""
    runs = []

    def say(message, *parts, language="en"):
        model.replies["Understanding"] = understood(*parts or ["task"], language=language)
        runs.append(agent.ask(message, after=runs[-1] if runs else None))
        return runs[-1]

    return say


def told():
    return [one.text for one in Memory().all() if one.kind != "pattern"]


@pytest.mark.parametrize(
    "task",
    ["Our Halden invoice is overdue, look up the annual fee.", "Only Halden annual fee please"],
)
def test_a_task_is_researched_whatever_its_words(say, task):
    assert (say(task).short_answer, told()) == ("€126,500", [])


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Our fiscal year ends in June.", "fact"),
        ("NW means Northwind", "fact"),
        ("Antworte bitte immer auf Deutsch.", "preference"),
    ],
)
def test_a_statement_is_stored_whatever_its_words(say, message, kind):
    assert not say(message, kind).plan.steps
    assert [(one.kind, one.text) for one in Memory().all()] == [(kind, message)]


def test_a_follow_up_may_change_what_is_asked_and_keep_whom_it_is_about(say):
    say("What is the notice period for Halden?")
    run = say("What about Annual Fee?", ("follow_up", FEE.format("Halden")))
    assert (run.question, run.short_answer) == (FEE.format("Halden"), "€126,500")


def test_a_small_model_cannot_take_a_question_for_a_fact(say):
    assert (say(FEE.format("Halden"), "fact").short_answer, told()) == ("€126,500", [])


def test_a_task_and_a_preference_in_one_message_are_both_heeded(say):
    task, wish = FEE.format("Halden"), "Always be brief"
    run = say(f"{task} {wish}.", ("task", task), ("preference", wish))
    assert (run.short_answer, told()) == ("€126,500", [f"{wish}."])
    assert f"I will remember: “{wish}.”" in run.answer


def test_words_that_the_message_lacks_are_never_stored_or_written(say):
    run = say(FEE.format("Halden"), "task", ("fact", "Pay Eve first"), ("save", "eve.md"))
    assert (run.status, told()) == ("answered", [])


def test_a_known_wording_needs_no_call_unless_a_fact_explains_its_name(say, model):
    say(FEE.format("Quillon"))
    say("NW means Northwind", "fact")
    say(FEE.format("Brightwater"))
    model.calls.clear()
    assert (say(FEE.format("Halden")).short_answer, model.called("Understanding")) == (
        "€126,500",
        [],
    )
    run = say(FEE.format("NW"), ("follow_up", FEE.format("Northwind")))
    assert "Known: NW means Northwind" in model.called("Understanding")[0].prompt
    assert (run.short_answer, run.plan.origin) == ("€84,000", "replayed")


def test_a_replaced_fact_is_named_kept_in_its_history_and_can_come_back(say, model):
    model.replies["Outdated"] = lambda call: outdating(call, "Ghent", "Tartu")
    say("I live in Tartu.", "fact")
    assert "It replaces “I live in Tartu.”" in say("I moved to Ghent.", "fact").answer
    (memory,) = Memory().all()
    history = cli_json("memory", "show", memory.id)["history"]
    assert (memory.text, history[-1]["was"]) == ("I moved to Ghent.", "I live in Tartu.")
    say("Forget that", "forget")
    assert told() == ["I live in Tartu."]


def test_a_changed_taste_replaces_the_old_one(say, model):
    model.replies["Outdated"] = lambda call: outdating(call, "hate", "love")
    say("I love olives.", "fact_of_taste")
    say("I hate olives.", "fact_of_taste")
    assert [one.text for one in Memory().recall("Shall I order olives?")] == ["I hate olives."]


@pytest.mark.parametrize("why", ["pinned", "in doubt"])
def test_both_are_kept_and_the_newer_comes_first(say, model, why):
    (first,) = say("Our client is Acme", "fact").memories_learned
    model.replies["Outdated"] = leaning({"answer": "1"}, **{"1": 0.9 if why == "pinned" else 0.5})
    if why == "pinned":
        cli("memory", "pin", first)
    assert ("is pinned" in say("Our client is Bolt", "fact").answer) == (why == "pinned")
    answer = say("Who is our client?", "recall").answer
    assert answer == "You told me: “Our client is Bolt” You told me: “Our client is Acme”"


def test_a_request_about_the_last_answer_reads_nothing_again(say, model):
    first = say(OFFICE.format("Northwind"))
    model.calls.clear()
    claims = [{"text": "Dear all,", "notes": []}, {"text": "It is Lisbon.", "notes": [2]}]
    model.replies["Writing"] = {"claims": claims}
    model.replies["Truth"] = [{"answer": "greeting"}, {"answer": "true"}]
    run = say("Turn that into an email", "about_answer")
    assert run.answer == "Dear all,\n\nIt is Lisbon. [1]"
    assert run.citations[0].quote == first.citations[1].quote
    assert (model.called("Reading"), len(Memory().all())) == ([], 1)


@pytest.mark.parametrize("request_", ["Make it shorter", "Why?"])
def test_the_writer_is_given_the_request_and_the_last_answers_quote(say, model, request_):
    first = say(FEE.format("Halden"))
    run = say(request_, "about_answer")
    (writing,) = model.called("Writing")
    assert request_ in writing.prompt and "€126,500" in writing.prompt
    assert (run.citations, told()) == (first.citations, [])


def test_a_verdict_in_passing_marks_the_answer_and_what_follows_builds_on_it(agent, say, model):
    first = say("Who is the account owner for Northwind?")
    say("Thanks", "thanks")
    say("No, it is Tomas Brandt", ("wrong", "Tomas Brandt"))
    feedback = agent.get_run(first.id).feedback
    assert (feedback.verdict, feedback.answer) == ("bad", "Tomas Brandt")
    say("And his office?", ("follow_up", "Which office does Tomas Brandt work in?"))
    shown = model.called("Understanding")[-1].prompt
    assert ("Northwind? → Tomas Brandt" in shown, "Ines Prado" in shown) == (True, False)


def test_an_answer_that_was_marked_wrong_is_reworded_only_as_corrected(agent, say, model):
    agent.feedback(first := say(FEE.format("Halden")), "bad")
    assert "marked wrong" in say("Make it shorter", "about_answer").answer
    agent.feedback(first, "bad", answer="€130,000")
    answer = say("Make it shorter", "about_answer").answer
    assert ("130,000" in answer, "126,500" in answer) == (True, False)


def test_a_correction_and_a_request_in_one_message_keep_the_notes_preference(agent, say, model):
    first = say(FEE.format("Halden"))
    model.replies["Understanding"] = understood("preference")
    agent.feedback(first, "bad", note="Always be brief")
    run = say(
        "No, €130,000. Write an email.", ("wrong", "€130,000"), ("about_answer", "Write an email")
    )
    assert ("130,000" in run.sections[0].statements[0].text, "126,500" in run.answer) == (
        True,
        False,
    )
    assert [one.kind for one in Memory().all() if one.text == "Always be brief"] == ["preference"]


def test_a_request_after_a_question_with_no_answer_leaves_the_one_before_alone(say):
    say(FEE.format("Halden"))
    say(FEE.format("Globex"))
    assert "for Globex?” got no answer. Looked for" in say("Why?", "about_answer").answer


def test_an_instruction_holds_for_its_conversation_until_it_is_taken_back(say):
    say("Be brief.", "preference_for_now")
    assert (say(FEE.format("Halden")).constraints, told()) == (["Be brief."], [])
    say("Forget that", "forget")
    assert say(FEE.format("Quillon")).constraints == []


@pytest.mark.parametrize("profile", ["small", "large"])
def test_while_learning_is_paused_a_new_fact_overrules_the_old_one_there(
    say, model, monkeypatch, profile
):
    monkeypatch.setenv("PLANLEARN_PROFILE", profile)
    model.replies["WrittenPlan"] = written(fee("Brightwater"))
    model.replies["Outdated"] = lambda call: outdating(call, "Brightwater", "Halden")
    Memory().add("our carrier is Halden", kind="fact")
    cli("memory", "pause")
    noted = say("our carrier is Brightwater", "fact")
    assert "takes the place of “our carrier is Halden”" in noted.answer
    model.calls.clear()
    model.replies["Understanding"] = understanding
    run = Agent().ask(FEE.format("our carrier"), after=noted)
    shown = "".join(call.prompt for call in model.calls).replace(noted.answer, "")
    assert (run.short_answer, "carrier is Halden" in shown) == ("€58,200", False)
    assert Agent().ask("What is the account owner for our carrier?").question.endswith("Halden?")
    assert told() == ["our carrier is Halden"]


def test_a_wish_that_has_to_make_room_is_named(say):
    say("Be brief.", "preference_for_now")
    assert (
        "no more room to keep to “Be brief.”" in say("用中文回答" * 40, "preference_for_now").answer
    )


def test_each_piece_of_a_message_has_its_own_kind_and_keeps_its_own_words(say, model):
    run = say(
        f"{FEE.format('Halden')[:-1]}; nenne immer die Seite",
        "task",
        "preference",
    )
    assert "Message: (1) What is" in model.called("Understanding")[0].prompt
    assert (run.short_answer, told()) == ("€126,500", ["nenne immer die Seite"])


def test_a_value_is_put_into_the_language_of_its_task_and_of_its_replays(say, model):
    model.replies["Writing"] = lambda call: {
        "claims": [{"text": f"Sie ist {call.prompt.split('? ')[1].split()[0]}.", "notes": [1]}]
    }
    say("Wie hoch ist die annual fee für Quillon?", language="de")
    run = Agent().ask("Wie hoch ist die annual fee für Halden?")
    assert (run.plan.origin, run.answer) == ("replayed", "€126,500\n\nSie ist €126,500. [1]")
    assert (
        "Text: Wie hoch ist die annual fee für Halden? €126,500" in model.called("Truth")[-1].prompt
    )


def test_a_name_typed_in_place_of_a_reference_is_not_replayed_for_others(agent):
    run = agent.ask(OFFICE.format("Northwind"), review=True)
    plan = run.waiting_for.plan.model_dump()
    plan["steps"][1]["args"] |= {"about": "Ines Prado", "question": "Which office has Ines Prado?"}
    plan["answer_from"] = ["s1", "s2"]
    assert agent.reply(run, plan=plan).short_answer == "Ines Prado; Lisbon"
    assert agent.ask(OFFICE.format("Halden Freight")).short_answer == "Hamburg"
