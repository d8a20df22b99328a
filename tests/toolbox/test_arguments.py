import pytest

from planlearn.toolbox.arguments import typed, written_shape

ADDRESS = {"type": "object", "properties": {"floor": {"type": "integer"}}, "required": ["floor"]}


@pytest.mark.parametrize(
    "reference",
    ["#/properties/order/properties/bill~1to", "#/$defs/Order/$defs/Address", "#/$defs/Alias"],
)
def test_a_reference_is_followed_however_deep_it_points(reference):
    schema = {
        "type": "object",
        "properties": {
            "order": {"type": "object", "properties": {"bill/to": ADDRESS}},
            "ship_to": {"$ref": reference},
        },
        "required": ["ship_to"],
        "$defs": {
            "Order": {"$defs": {"Address": ADDRESS}},
            "Alias": {"$ref": "#/$defs/Order/$defs/Address"},
        },
    }
    written = written_shape("ship", schema).model_validate({"ship_to": {"floor": "3"}})
    assert typed(written.model_dump(), schema) == {"ship_to": {"floor": 3}}
