"""Messages that need a short reply and no research."""

import re

from planlearn.core.conversation import said_in
from planlearn.core.instructions import Force, force_of, is_remark

GREETING = "Hello. Ask me a question about your documents, or name a topic to research in them."

_PLEASANTRIES = re.compile(
    r"(?:(?:(?P<hello>hi|hello|hey|hallo|hola|bonjour|good (?:morning|afternoon|evening)|ping"
    r"|test(?:ing)?|how are you)|(?P<thanks>thanks?(?: you)?|thx|cheers|danke|merci|gracias)"
    r"|there|ok(?:ay)?|great|cool|perfect|nice|good|got it|bye|goodbye|never mind|a lot|so much"
    r"|very much|that helps|that helped)\b\W*)+|(?P<marks>\W+)",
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
    sure = any(force_of(text) >= Force.SURE and ":" not in text for text in sentences)
    if sure and all(force_of(text) or is_remark(text) for text in sentences):
        return "Noted, for the rest of this conversation."
    return None
