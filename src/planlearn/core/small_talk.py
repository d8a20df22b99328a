"""Messages that need a short reply and no research."""

import re

from planlearn.core.conversation import is_instruction, is_remark, said_in

GREETING = "Hello. Ask me a question about your documents, or name a topic to research in them."

_PLEASANTRIES = re.compile(
    r"(?:(?:(?P<hello>hi|hello|hey|hallo|hola|bonjour|good (?:morning|afternoon|evening)|ping"
    r"|test(?:ing)?|how are you)|(?P<thanks>thanks?(?: you)?|thx|cheers|danke|merci|gracias)"
    r"|there|ok(?:ay)?|great|cool|perfect|nice|good|got it|bye|goodbye|never mind|a lot|so much"
    r"|very much|that helps|that helped)\b\W*)+|(?P<marks>\W+)",
    re.IGNORECASE,
)
# Many a task is an order too ("Give amounts for 2024", "Write a summary"), so these alone are sure.
_ONLY_INSTRUCTS = re.compile(
    r"\b(?:from now on|going forward|forget that)\b"
    r"|^(?:please,? )?(?:always|never|only|keep (?:it|your|answers)|be \w+\W*$"
    r"|(?:answer|reply) in)\b",
    re.IGNORECASE,
)


def short_reply(task: str) -> str | None:
    if said := _PLEASANTRIES.fullmatch(task):
        return (
            "You're welcome."
            if said["thanks"]
            else GREETING
            if said["hello"] or said["marks"]
            else "All right."
        )
    sentences = said_in(task)
    sure = any(_ONLY_INSTRUCTS.search(text) and ":" not in text for text in sentences)
    if sure and all(is_instruction(text) or is_remark(text) for text in sentences):
        return "Noted, for the rest of this conversation."
    return None
