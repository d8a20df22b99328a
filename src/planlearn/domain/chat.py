"""What is said to a chat model, and what comes back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from planlearn.text.words import estimate_tokens

_TOKENS_A_MESSAGE = 8


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str
    is_fixed: bool = False
    """It is a prompt's own words, the same in every call, with nothing of a user's."""


@dataclass(frozen=True)
class Grammar:
    """Stricter than a schema. Only the embedded model can be held to one."""

    opening: str
    """How the reply begins. It is read as part of the prompt, which is quicker than writing it."""
    rest: str
    """In llama.cpp's GBNF."""


@dataclass(frozen=True)
class Request:
    name: str
    messages: list[Message]
    schema: dict[str, Any]
    max_tokens: int
    with_odds: bool = False
    grammar: Grammar | None = None


@dataclass
class Reply:
    text: str = ""
    refusal: str = ""
    cut_off: bool = False
    thought: bool = False
    """The model reasoned before it answered, in the open or not."""
    input_tokens: int | None = None
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    """Both are part of `input_tokens`."""
    output_tokens: int | None = None
    """With those of any reasoning."""
    odds: dict[str, float] = field(default_factory=dict)
    """For each token that the model considered, the highest probability that it ever gave it."""


def prompt_tokens(messages: list[Message]) -> int:
    return sum(estimate_tokens(message.content) + _TOKENS_A_MESSAGE for message in messages)
