import pytest

from planlearn import tool
from planlearn.toolbox.arguments import typed, written_shape
from planlearn.toolbox.own import ToolError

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


@pytest.mark.parametrize("arguments", [{}, {"supplier": ["x"]}, {"supplier": "x", "more": "y"}])
async def test_arguments_outside_the_schema_never_reach_the_tool(user, arguments):
    """No plan can hold these, so the toolbox is handed them directly."""

    @tool(read_only=True)
    def fees(supplier: str) -> str:
        """The annual fee of a supplier."""
        pytest.fail("it was called")

    toolbox = await user.app.toolbox.with_functions([fees])
    with pytest.raises(ToolError, match="does not take these arguments"):
        await toolbox.call("fees", arguments)
