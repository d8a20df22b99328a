import pytest

from planlearn.domain.requests import CallRequest, Script
from planlearn.domain.waiting import details, read_script, script_text
from planlearn.errors import UsageError


def test_a_plan_is_read_back_from_its_text():
    args = {"about": 'a "b" c=d\n\u2028\u202e😀', "values": ["{s1}", 1], "none": None}
    steps = [{"id": "s1", "tool": "lookup", "args": args}, {"id": "s2", "tool": "x", "args": {}}]
    script = Script(steps=steps, answer_from=["s2", "s1"])
    assert read_script(script_text(script)) == script
    assert read_script('s1 read source="a"\r\n\r\n').answer_from == ["s1"]
    with pytest.raises(UsageError, match="Line 2"):
        read_script('s1 read source="a"\ns2 read source=a')
    with pytest.raises(UsageError, match="1 to 50 steps"):
        read_script("")


def test_a_call_is_shown_with_nothing_hidden():
    arguments = {"to": "a\u202eb\x1b[2K", "body": "Hello\nto: other\rx"}
    call = CallRequest(text="", step_id="s1", tool="mail", description="", arguments=arguments)
    assert details(call) == ['to: "a\\u202eb\\u001b[2K"', "body:", "  │ Hello", "  │ to: other\\rx"]
