"""Stand-ins for model services, on the loopback site, and a short way to ask one a question."""

import json
from math import log
from typing import Literal

from pydantic import BaseModel, Field

from planlearn import Budget, Run
from planlearn.domain.chat import Message
from planlearn.models.metered import Meter, MeteredModel
from tests.support.site import Reply

CHAT = "/v1/chat/completions"
DIFFERENT = '{"answer": "different"}'
QUESTION = [Message("system", "Compare them.", is_fixed=True), Message("user", "Tarn, or Corvo?")]


class Verdict(BaseModel):
    answer: Literal["same", "different"]


class Gaps(BaseModel):
    gaps: list[str] = Field(default=[], max_length=3)


async def metered(user, **limits):
    run = Run(task="", options={"budget": Budget(**limits)})
    return MeteredModel((await user.app.models()).reader, Meter(run))


def serving(site, reply, path=CHAT):
    """`reply` takes a request's JSON, or is a list to use in turn. Gives the bodies received."""
    bodies = []

    def page(request):
        bodies.append(json.loads(request.body))
        said = reply(bodies[-1]) if callable(reply) else reply[min(len(bodies), len(reply)) - 1]
        return said if isinstance(said, Reply) else as_json(said)

    site.pages[path] = page
    return bodies


def as_json(body, status=200, **headers):
    return Reply(json.dumps(body), status, {"Content-Type": "application/json", **headers})


def refusal(status, message, headers=(), **fields):
    return as_json({"error": {"message": message, **fields}}, status, **dict(headers))


def completion(content=DIFFERENT, finish_reason="stop", usage=(), weighed=(), **message):
    """`weighed` has, for each position, the chance of each token."""
    positions = [
        {"top_logprobs": [{"token": word, "logprob": log(odds)} for word, odds in one.items()]}
        for one in weighed
    ]
    choice = {
        "message": {"content": content, **message},
        "finish_reason": finish_reason,
        "logprobs": {"content": positions},
    }
    return {
        "choices": [choice],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, **dict(usage)},
    }


def delta(content, finish_reason=None):
    return {"choices": [{"delta": {"content": content}, "finish_reason": finish_reason}]}


def events(*chunks):
    lines = [f"data: {one if isinstance(one, str) else json.dumps(one)}\n\n" for one in chunks]
    return Reply(": waiting\n\n" + "".join(lines), headers={"Content-Type": "text/event-stream"})


def ollama(site, billions, **shown):
    """It thinks unless told not to, and has 4,096 tokens of context unless told otherwise."""
    about = {
        "general.architecture": "qwen3",
        "general.parameter_count": int(billions * 1e9),
        "qwen3.context_length": 40_960,
    }
    site.pages["/api/version"] = as_json({"version": "0.13.0"})
    site.pages["/api/show"] = as_json({"details": {}, "model_info": about, **shown})

    def chat(body):
        end = {"done": True, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 10}
        if body.get("think") is not False:
            return end | {"message": {"content": "", "thinking": "Hm"}, "done_reason": "length"}
        if not body.get("stream", True):
            return end | {"message": {"content": DIFFERENT}}
        chunks = [{"message": {"content": one}, "done": False} for one in DIFFERENT]
        lines = "".join(f"{json.dumps(one)}\n" for one in [*chunks, end | {"message": {}}])
        return Reply(lines, headers={"Content-Type": "application/x-ndjson"})

    return serving(site, chat, "/api/chat")


def anthropic(site, text):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 9000, "output_tokens": 20}
    message = {"type": "message", "content": [], "stop_reason": None, "usage": usage}

    def messages(body):
        if "maxItems" in json.dumps(body.get("output_config")):
            return refusal(400, "For 'array' type, property 'maxItems' is not supported")
        if not body.get("stream"):
            content = [{"type": "text", "text": text}]
            return message | {"content": content, "stop_reason": "end_turn"}
        return events(
            {"type": "message_start", "message": message | {"usage": usage | {"output_tokens": 1}}},
            {"type": "content_block_start", "content_block": {"type": "text", "text": ""}},
            {"type": "ping"},
            {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        )

    return serving(site, messages, "/v1/messages")
