"""Mail: who wrote to whom and when, what they said, and each attachment that can be read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import MIMEPart
from email.utils import parsedate_to_datetime
from functools import partial
from mimetypes import guess_extension

from planlearn.formats import html
from planlearn.formats.bundle import Bundle, ReadFile
from planlearn.formats.draft import Draft
from planlearn.formats.reading import Reading, decode, storable
from planlearn.text.words import one_line

LOGO_BYTES = 20_000

_NEXT_MESSAGE = re.compile(rb"^From \S+ [^\r\n]*\d{4}[^\r\n]*\r?\n(?=[\w-]+:)", re.MULTILINE)


def read(content: bytes, name: str, read_file: ReadFile) -> Reading:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    draft = Draft()
    fields = {key: _field(message, key) for key in ("From", "To", "Cc", "Date", "Subject")}
    draft.paragraph("\n".join(f"{key}: {value}" for key, value in fields.items() if value))
    # HTML first, since its tables have cells and the plain copy may only say "see the HTML".
    if body := message.get_body(("html", "plain")):
        _write_body(body, draft)
    title = fields["Subject"] or name
    bundle = Bundle([draft.document(title)])
    for filename, attached in _attachments(message, body):
        if isinstance(attached, bytes):
            bundle.add(filename, partial(read_file, filename, attached))
        else:
            bundle.add(filename, partial(_read_text, attached, title))
    return bundle.reading()


def read_mailbox(content: bytes, name: str, read_file: ReadFile) -> Reading:
    bundle = Bundle()
    messages = filter(bytes.strip, _NEXT_MESSAGE.split(content.removeprefix(b"\xef\xbb\xbf")))
    for number, message in enumerate(messages, start=1):
        unescaped = re.sub(rb"(?m)^>(>*From )", rb"\1", message)
        bundle.add(f"message {number}", partial(read_file, f"{name}.eml", unescaped))
    return bundle.reading()


def _read_text(part: MIMEPart, title: str) -> Reading:
    _write_body(part, draft := Draft())
    return Reading([draft.document(title)])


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
    elif str(part.get_param("format")).lower() == "flowed":
        draft.paragraph(_unfolded(text, str(part.get_param("delsp")).lower() == "yes"))
    else:
        draft.paragraph(text)


def _unfolded(text: str, spaces_were_added: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one that is quoted as deeply."""
    lines: list[str] = []
    open_at = None
    for line in text.split("\n"):
        quotes = line[: len(line) - len(line.lstrip(">"))]
        said = line.removeprefix(quotes).removeprefix(" ")
        start = lines.pop() if quotes == open_at and said else quotes + " " * bool(quotes)
        open_at = quotes if said.endswith(" ") and said != "-- " else None
        lines.append(start + (said[:-1] if open_at is not None and spaces_were_added else said))
    return "\n".join(lines)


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
    elif part is body:
        return
    elif part.get_content_maintype() == "image":
        is_a_logo = (part["Content-ID"] or part["Content-Location"]) and not part.is_attachment()
        if not is_a_logo or len(_payload(part)) > LOGO_BYTES:
            yield (
                filename or f"image{guess_extension(part.get_content_type()) or ''}",
                _payload(part),
            )
    elif filename and "signature" not in part.get_content_subtype():
        yield filename, _payload(part)
    elif part.get_content_type() in ("text/plain", "text/html"):
        yield "the text after an attachment", part
