"""A second line of defence. No key is ever handed to a log or a span, but a user may paste one
into a task, and a library may quote one in an error."""

import re

from planlearn.domain.token import PREFIX

_SECRET = re.compile(
    rf"""(?: {PREFIX}[\w-]{{43}}
           | (?: (?<![a-z]) | (?<=\\[nt]) ) (?:sk|tvly)-[\w-]{{16,}}
           | (?<=Bearer\ ) [\w.~+/=-]{{16,}}
           | (?<=://) [^\s/@:"\\]* : [^\s/@"\\]+ (?=@)
        )""",
    re.VERBOSE | re.ASCII,
)


def redacted(text: str) -> str:
    """Without what looks like a token, an API key or a URL's password. JSON stays JSON."""
    return _SECRET.sub("[redacted]", text)
