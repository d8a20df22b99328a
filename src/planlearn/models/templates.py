"""Chat templates, for models that come with none that suits."""

_TURNS = (
    "{% for message in messages %}"
    "<|im_start|>{{ message['role'] }}\n{{ message['content'] }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n"
)

CHAT_ML = _TURNS + "{% endif %}"
SMOLLM3 = _TURNS + "<think>\n\n</think>\n{% endif %}"
"""Its own puts the day's date in every prompt, which no cache outlives. An empty thought tells it
to answer at once."""
