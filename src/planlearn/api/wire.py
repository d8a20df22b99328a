"""Reads and amends the JSON of OpenAI's Chat Completions and Responses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from planlearn.domain.stamps import now
from planlearn.domain.wrapped import Call, Response, text_of

Json = Mapping[str, Any]

_INSTRUCTS = ("system", "developer")


def call_in(body: Json) -> Call:
    given = body.get("messages") or body.get("input") or []
    messages = [{"role": "user", "content": given}] if isinstance(given, str) else given
    turns = [message for message in messages if message.get("role") not in _INSTRUCTS]
    spoken = [turn.get("content") for turn in turns if turn.get("role") == "user"]
    before, said = map(text_of, [None, None, *spoken][-2:])
    is_new = bool(turns) and turns[-1].get("role") == "user"
    kept = body.get("conversation")
    return Call(
        said=said,
        is_new=is_new,
        said_before=before if is_new else said,
        follows=text_of(body.get("previous_response_id")) or None,
        conversation=text_of(kept.get("id") if isinstance(kept, Mapping) else kept) or None,
        model=text_of(body.get("model")),
    )


def briefed(body: Json, briefing: str) -> Json:
    """A copy that has the briefing after the caller's own instructions. Many chat templates take
    one system message only, and `instructions` do not pile up in a conversation that is stored."""
    if "messages" not in body:
        return {**body, "instructions": _joined(body.get("instructions"), briefing)}
    first, *rest = messages = body["messages"]
    if first.get("role") not in _INSTRUCTS:
        return {**body, "messages": [{"role": "system", "content": briefing}, *messages]}
    if isinstance(content := first.get("content"), list | tuple):
        content = [*content, {"type": "text", "text": briefing}]
    else:
        content = _joined(content, briefing)
    return {**body, "messages": [{**first, "content": content}, *rest]}


@dataclass
class Transcript:
    """Puts a response together from the whole of it, or from the pieces of its stream."""

    _response: Response = field(default_factory=Response)
    _text: list[str] = field(default_factory=list)
    _tools: dict[object, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, piece: Any) -> bool:
        """Whether the model has finished. Servers leave out much, and the SDK lets them."""
        whole = getattr(piece, "response", piece)
        self._note(whole)
        if getattr(piece, "type", None) == "response.output_text.delta":
            self._text.append(piece.delta)
        elif output := getattr(whole, "output", None):
            self._take_output(output)
        for choice in getattr(piece, "choices", None) or ():
            if not choice.index:
                self._take_message(getattr(choice, "delta", None) or choice.message)
                return bool(choice.finish_reason)
        return getattr(whole, "status", None) in ("completed", "incomplete")

    def response(self) -> Response:
        calls = (f"Called {''.join(name)}." for name in self._tools.values())
        text = "\n".join(filter(None, ["".join(self._text), *calls]))
        return replace(self._response, text=text_of(text), at=now())

    def _note(self, whole: Any) -> None:
        known, usage = self._response, getattr(whole, "usage", None)
        self._response = Response(
            id=known.id or text_of(getattr(whole, "id", None)) or None,
            input_tokens=_count(usage, "prompt_tokens", "input_tokens") or known.input_tokens,
            output_tokens=_count(usage, "completion_tokens", "output_tokens")
            or known.output_tokens,
        )

    def _take_message(self, message: Any) -> None:
        self._text.append(message.content or message.refusal or "")
        for place, call in enumerate(message.tool_calls or ()):
            tool = getattr(call, "function", None) or getattr(call, "custom", None)
            self._tools[getattr(call, "index", place)].append((tool and tool.name) or "")

    def _take_output(self, output: Sequence[Any]) -> None:
        parts = [part for item in output if item.type == "message" for part in item.content]
        self._text = [getattr(part, "text", "") or getattr(part, "refusal", "") for part in parts]
        for place, item in enumerate(output):
            if name := getattr(item, "name", None):
                self._tools[place] = [name]


def _count(usage: object, *names: str) -> int:
    return next((n for name in names if isinstance(n := getattr(usage, name, None), int)), 0)


def _joined(first: str | None, second: str) -> str:
    return f"{first}\n\n{second}" if first else second
