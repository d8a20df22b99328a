import pytest
from planlearn.core.claims import check_claim

from planlearn.core.evidence import Evidence
from planlearn.core.plan import Claim


def finding(quote):
    evidence = Evidence(
        source="a.md",
        title="Corvo terms",
        locator="page 7",
        quote=quote,
        version="v",
        start=0,
        end=1,
    )
    return Claim(text=quote, evidence=[evidence])


FEE = finding("The annual fee is €84,000, payable to Ada Voss.")
TOKENS = finding("Never put tokens in a URL.")
BOTH = [FEE, TOKENS]


def check(text, cited, task="Summarise the terms"):
    return check_claim(text, cited, BOTH, task)


def test_a_restatement_keeps_its_evidence():
    claim = check("Corvo's annual fee is 84,000 EUR.", [FEE])
    assert (claim.evidence, claim.inferred) == (FEE.evidence, False)


@pytest.mark.parametrize(
    "text",
    [
        "The annual fee is €48,000.",
        "The annual fee is $84,000.",
        "The annual fee is payable in 7 parts.",
        "The annual fee is payable to Ida Moss.",
        "The annual fee is not payable to Ada Voss.",
        "The annual fee is at https://made-up.test/fees.",
        "Northwind is paid the annual fee.",
        "The annual fee is ninety thousand.",
        "The annual fee is -€84,000.",
        "The annual fee is payable in tokens put aside.",
        "The annual fee must be payable to Ada Voss.",
        "Quality matters more than anything else.",
    ],
)
def test_a_claim_that_the_quote_does_not_bear_out_is_refused(text):
    assert check(text, [FEE]) is None


def test_a_dropped_negation_is_refused():
    assert check("Put tokens in a URL.", [TOKENS]) is None
    assert check("Put tokens in a URL.", BOTH) is None


def test_a_reversed_direction_is_refused():
    assert (
        check(
            "Freight costs fell by 8% that year.", [finding("Freight costs rose by 8% that year.")]
        )
        is None
    )


def test_a_name_from_the_task_does_not_vouch_for_itself():
    assert (
        check("Globex has an annual fee of €84,000.", [FEE], "Summarise the Globex terms") is None
    )


def test_a_wrong_citation_is_mended_and_the_models_own_number_goes():
    claim = check("Never put tokens in a URL [9].", [FEE])
    assert (claim.text, claim.evidence) == ("Never put tokens in a URL.", TOKENS.evidence)


def test_a_conclusion_from_several_quotes_is_marked():
    claim = check("The terms cover the annual fee and keep tokens safe in a URL.", BOTH)
    assert claim.inferred
    assert len(claim.evidence) == 2


def test_a_translation_passes_if_its_figures_do():
    task = "Fasse die Bedingungen zusammen"
    assert check("Die jährliche Gebühr ist €84,000.", [FEE], task).evidence == FEE.evidence
    assert check("Die jährliche Gebühr ist €12,000.", [FEE], task) is None
