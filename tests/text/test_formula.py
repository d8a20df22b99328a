import pytest

from planlearn.text.formula import Amount, FormulaError, work_out


def result(formula, *amounts, unit="", decimals=None):
    inputs = {f"[{name}]": Amount.of(text) for name, text in zip("abc", amounts, strict=False)}
    return str(work_out(formula, inputs, unit, decimals))


@pytest.mark.parametrize(
    ("formula", "amounts", "asked", "right"),
    [
        ("abs([a])", ["-$389 million"], {"unit": "USD billions", "decimals": 2}, "$0.39 billion"),
        ("[a] - [b]", ["$3,676.2 million", "$460.8 million"], {}, "$3,215.4 million"),
        ("[a] + [b]", ["€2 million", "€500 thousand"], {}, "2,500,000 EUR"),
        ("[a] / [b]", ["$1 billion", "$300 million"], {}, "3.333"),
        ("[a] / [b]", ["$1", "$8"], {"decimals": 2}, "0.13"),
        ("[a] / [b] - 1", ["$5", "$4"], {"unit": "percent", "decimals": 1}, "25.0%"),
        ("100 * [a] / [b]", ["$1", "$4"], {"unit": "%"}, "25%"),
        ("([a] / [b]) ^ (1 / 2) - 1", ["$121", "$100"], {"unit": "%"}, "10%"),
        ("365 / [b] * [a]", ["$10", "$73"], {"unit": "days"}, "50 days"),
        ("[a] * (1 - [b])", ["$200", "21%"], {}, "$158"),
        ("[a] * [b] / 100", ["$200", "21%"], {}, "$42"),
        ("[a] / 100 * [b]", ["$200", "21%"], {}, "$42"),
        ("[a] * (100 - [b]) / 100", ["$200", "21%"], {}, "$158"),
        ("[a] * [b] + 100", ["$200", "21%"], {}, "$142"),
        ("100 * [a] * (1 - [b]) / [c]", ["$200", "21%", "$400"], {"unit": "%"}, "39.5%"),
        ("[a] * 500", ["80%"], {}, "400"),
        ("[a] + 2", ["5%"], {}, "7%"),
        ("round([a], 1)", ["5.26%"], {}, "5.3%"),
        ("average([a], [b])", ["5%", "8%"], {}, "6.5%"),
        ("[a] / 30", ["90 days"], {}, "3"),
        ("[a] + [b]", ["10 days", "4 days"], {"unit": "weeks"}, "2 weeks"),
        ("[a] - [b]", ["$1.001", "$1.002"], {"decimals": 1}, "$0.0"),
    ],
)
def test_a_result_has_its_unit_scale_and_rounding(formula, amounts, asked, right):
    assert result(formula, *amounts, **asked) == right


@pytest.mark.parametrize(
    ("formula", "amounts", "unit", "why"),
    [
        ("abs([a]) / 1000", ["$389 million"], "", "their own scale"),
        ("[a] / [b]", ["€5", "£5"], "", "different units"),
        ("([a] + [b]) / 2", ["$5", "5%"], "", "different units"),
        ("[a] / [b] + [c]", ["$5", "$6", "$7"], "", "different units"),
        ("[a]", ["€5 million"], "USD millions", "gives EUR, and not USD"),
        ("[a] / [b]", ["$5", "$6"], "millions", "gives a ratio"),
        ("[a]", ["$2.20"], "billions", "too little"),
        ("[a]", ["$5"], "%", "and not %"),
        ("[a] / ([b] - [b])", ["$5", "$6"], "", "by zero"),
        ("[a] ^ 99", ["99"], "", "too large"),
    ],
)
def test_what_its_units_do_not_allow_is_refused(formula, amounts, unit, why):
    with pytest.raises(FormulaError, match=why):
        result(formula, *amounts, unit=unit)
