"""A book: its chapters in reading order, placed by their headings."""

import zipfile
import zlib
from collections.abc import Iterator

from planlearn.formats import html
from planlearn.formats.draft import Draft
from planlearn.formats.package import Package, beside
from planlearn.formats.reading import Reading, UnreadableError, own_title
from planlearn.text.words import shorten

_ENCRYPTION = "META-INF/encryption.xml"


def read(content: bytes, name: str) -> Reading:
    package = Package(content)
    index = str(package.xml("META-INF/container.xml").xpath("string(//rootfile/@full-path)"))
    book = package.xml(index)
    items = {item.get("id"): beside(index, item.get("href", "")) for item in book.iter("item")}
    chapters = [items.get(entry.get("idref"), "") for entry in book.iter("itemref")]
    # Fonts are scrambled even in books that are free to read.
    if _ENCRYPTION in package and any(
        beside("", str(address)) in chapters for address in package.xml(_ENCRYPTION).xpath("//@URI")
    ):
        raise UnreadableError("it is locked by DRM")
    contents = book.xpath(
        "//item[contains(@properties, 'nav') or contains(@media-type, 'dtbncx')]/@id"
    )
    labels = dict([*_labels(package, [items[one] for one in contents])][::-1])
    draft, damaged = Draft(), []
    for chapter in chapters:
        try:
            markup = html.text_of(package.content(chapter))
            if chapter in labels and not any(f"<h{level}" in markup for level in "123456"):
                draft.paragraph(labels[chapter], level=1)
            html.write(markup, draft)
        except (UnreadableError, zipfile.BadZipFile, zlib.error):
            damaged.append(chapter)
    title = own_title(book.findtext("metadata//title") or "") or name
    left_out = f"its part {shorten(', '.join(damaged), 80)} is damaged" if damaged else None
    return Reading([draft.document(title)], left_out)


def _labels(package: Package, contents: list[str]) -> Iterator[tuple[str, str]]:
    """What the table of contents calls each chapter, for those that have no heading."""
    for part in contents:
        try:
            root = package.xml(part)
        except (UnreadableError, SyntaxError):
            continue
        for entry in root.iter("navPoint", "a"):
            address = entry.xpath("string(content/@src | @href)")
            yield beside(part, address), entry.findtext("navLabel/text") or entry.xpath("string()")
