"""Messages that need a short reply and no research."""

import re

from planlearn.core.sentences import sentences

GREETING = "Hello. Ask me a question about your documents, or name a topic to research in them."

_PLEASANTRIES = re.compile(
    r"(?:(?:hi|hello|hey|hallo|hola|bonjour|yo|there|good (?:morning|afternoon|evening)|ping"
    r"|test(?:ing)?|ok(?:ay)?|great|cool|bye|goodbye|how are you|(?P<thanks>thanks?(?: you)?|thx"
    r"|cheers|danke|merci|gracias)(?: (?:a lot|so much|very much))?)\b\W*)+|\W+",
    re.IGNORECASE,
)
_STANDING_REQUEST = re.compile(
    r"(?:please,? )?(?:from now on|going forward|always|never|answer in|reply in)\b[^?]*",
    re.IGNORECASE,
)


def short_reply(task: str) -> str | None:
    if pleasantry := _PLEASANTRIES.fullmatch(task):
        return "You're welcome." if pleasantry["thanks"] else GREETING
    said = [span.of(task) for span in sentences(task)]
    if said and all(_STANDING_REQUEST.fullmatch(text) and ":" not in text for text in said):
        return "Noted, for the rest of this conversation."
    return None
