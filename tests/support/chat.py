"""Lets the scripted model play someone else's model, on Chat Completions and on Responses."""

import json
from itertools import count

from tests.support.scripted_model import Raw

_numbers = count(1)


def replying(text="Noted.", tool=None, arguments="{}"):
    """For `model.replies[""]`. With `tool`, it calls that, until it is sent a tool's result."""

    def reply(call):
        turns = call.body.get("messages") or call.body["input"]
        has_result = not isinstance(turns, str) and turns[-1].get("role") != "user"
        called = {"name": tool, "arguments": arguments} if tool and not has_result else None
        write = _chat if "messages" in call.body else _response
        whole, pieces = write(f"reply-{next(_numbers)}", text, called)
        if not call.body.get("stream"):
            return Raw(200, whole)
        return Raw(200, "".join(f"data: {json.dumps(piece)}\n\n" for piece in pieces))

    return reply


def briefing_in(call):
    """All that the model was told in the way of instructions."""
    told = [one["content"] for one in call.body.get("messages", []) if one["role"] == "system"]
    return str(told or call.body.get("instructions") or "")


def _chat(reply_id, text, called):
    calls = [{"index": 0, "id": "call-1", "type": "function", "function": called}]
    message = {"tool_calls": calls} if called else {"content": text}
    deltas = [message] if called else [{"content": text[:3]}, {"content": text[3:]}]
    end = {"index": 0, "finish_reason": "tool_calls" if called else "stop"}
    usage = {"prompt_tokens": 30, "completion_tokens": 4, "total_tokens": 34}
    head = {"id": reply_id, "created": 1, "model": "theirs", "object": "chat.completion.chunk"}
    choices = [{"index": 0, "delta": delta} for delta in [{"role": "assistant"}, *deltas]]
    pieces = [head | {"choices": [choice]} for choice in [*choices, end | {"delta": {}}]]
    whole = {"choices": [end | {"message": {"role": "assistant", **message}}], "usage": usage}
    last = head | {"choices": [], "usage": usage}
    return head | whole | {"object": "chat.completion"}, [*pieces, last]


def _response(reply_id, text, called):
    part = {"type": "output_text", "text": text, "annotations": []}
    message = {"type": "message", "id": "item-1", "role": "assistant", "content": [part]}
    item = {"type": "function_call", "call_id": "call-1", **called} if called else message
    begun = {"id": reply_id, "object": "response", "status": "in_progress", "output": []}
    usage = {"input_tokens": 30, "output_tokens": 4}
    whole = begun | {"status": "completed", "output": [item], "usage": usage}
    return whole, [
        {"type": "response.created", "response": begun},
        *([] if called else [{"type": "response.output_text.delta", "delta": text}]),
        {"type": "response.completed", "response": whole},
    ]
