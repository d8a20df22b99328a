"""Reads a PostgreSQL URL, and never repeats its password."""

import re
from dataclasses import dataclass, field

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from planlearn.errors import UsageError

SCHEMA = "planlearn"

_DEFAULTS: dict[str, str | int | None] = {
    "application_name": "planlearn",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
}
_SESSION = {
    "search_path": SCHEMA,  # And no other, or another program's `runs` could be taken for ours.
    "timezone": "UTC",
    "idle_in_transaction_session_timeout": "30s",
    "jit": "off",
}


@dataclass(frozen=True)
class Address:
    name: str
    conninfo: str = field(repr=False)


def read_url(url: str) -> Address:
    found = re.fullmatch(r"postgres(?:ql)?(?:\+\w+)?://([^/]*)(.*)", url.strip(), re.DOTALL)
    wrong = UsageError(
        "The database's URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        "with %40 for any other @, %2F for a / in the password, and %25 for a %."
    )
    # libpq would take part of such a password for the host or the port, and name it in its error.
    if not found or found[1].count("@") > 1 or "@" in found[2]:
        raise wrong
    try:
        given = conninfo_to_dict(f"postgresql://{found[1]}{found[2]}")
    except (psycopg.Error, UnicodeError):
        raise wrong from None
    if not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise wrong
    options = [given.get("options", ""), *(f"-c {key}={value}" for key, value in _SESSION.items())]
    ours = {"options": " ".join(map(str, options)).strip(), "client_encoding": "UTF8"}
    place = ":".join(str(given[part]) for part in ("host", "port") if part in given)
    name = f"postgresql://{place}/{given.get('dbname', '')}"
    return Address(name, make_conninfo("", **_DEFAULTS | given | ours))
