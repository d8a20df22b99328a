"""An email: who wrote to whom and when, what they said, and each attachment that can be read."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import MIMEPart
from email.utils import parsedate_to_datetime

from planlearn.formats import html
from planlearn.formats.draft import Draft, placed
from planlearn.formats.reading import Reading, UnreadableError, decode, storable
from planlearn.text.words import one_line


def read(content: bytes, name: str, read_file: Callable[[str, bytes], Reading]) -> Reading:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    draft = Draft()
    fields = {key: _field(message, key) for key in ("From", "To", "Cc", "Date", "Subject")}
    draft.paragraph("\n".join(f"{key}: {value}" for key, value in fields.items() if value))
    # HTML first, since its tables have cells and the plain copy may only say "see the HTML".
    if body := message.get_body(("html", "plain")):
        _write_body(body, draft)
    documents, problems = [draft.document(fields["Subject"] or name)], []
    for filename, attached in _attachments(message, body):
        try:
            if isinstance(attached, bytes):
                reading = read_file(filename, attached)
            else:
                draft = Draft()
                _write_body(attached, draft)
                reading = Reading([draft.document(documents[0].title)])
        except UnreadableError as error:
            problems.append(f"{filename} is attached, but {error}")
            continue
        documents += [placed(document, filename) for document in reading.documents]
        problems += [f"in {filename}, {reading.left_out}"] if reading.left_out else []
    return Reading(documents, "; ".join(problems) or None)


def _field(message: MIMEPart, key: str) -> str:
    try:
        value = one_line(storable(str(message.get(key, ""))))
    except (ValueError, IndexError, AttributeError):  # What the parser raises at a mangled one.
        return ""
    if key == "Date":
        with suppress(ValueError):
            return f"{parsedate_to_datetime(value):%Y-%m-%d %H:%M %z}".strip()
    return value


def _write_body(part: MIMEPart, draft: Draft) -> None:
    text = decode(_payload(part), part.get_content_charset()).replace("\r\n", "\n")
    if part.get_content_subtype() == "html" and text.strip():
        html.write(text, draft)
    else:
        flowed = part.get_param("format") == "flowed"  # A space at a line's end continues it.
        draft.paragraph(text.replace(" \n", " ") if flowed else text)


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _attachments(part: MIMEPart, body: object) -> Iterator[tuple[str, bytes | MIMEPart]]:
    """Files by name, and text that follows one. Logos and signatures are passed over."""
    filename = one_line(storable(part.get_filename() or ""))
    if part.get_content_type() == "message/rfc822":
        for inner in part.iter_parts():
            yield f"{filename.removesuffix('.eml') or 'forwarded'}.eml", inner.as_bytes()
    elif part.is_multipart():
        for inner in part.iter_parts():
            is_a_copy = part.get_content_subtype() == "alternative" and not inner.is_multipart()
            if not is_a_copy and isinstance(inner, MIMEPart):
                yield from _attachments(inner, body)
    elif part is body or part.get_content_maintype() == "image":
        return
    elif filename and "signature" not in part.get_content_subtype():
        yield filename, _payload(part)
    elif part.get_content_type() in ("text/plain", "text/html"):
        yield "the text after an attachment", part
