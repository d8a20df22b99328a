"""Files that are ZIP archives of XML inside: Office's, OpenDocument and EPUB."""

import io
import posixpath
import zipfile
from typing import TYPE_CHECKING
from urllib.parse import unquote

from planlearn.formats.equations import linear
from planlearn.formats.reading import UnreadableError, locked, own_title

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAX_UNPACKED_BYTES = 2 * 10**9

ARCHIVE = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def unlocked(content: bytes, password: str | None) -> bytes:
    """The archive inside an Office file that has a password. Anything else, as it is."""
    if (
        not content.startswith(COMPOUND_FILE)
        or "EncryptedPackage".encode("utf-16-le") not in content
    ):
        return content
    if not password:
        raise locked(password)
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    file, plain = OOXMLFile(io.BytesIO(content)), io.BytesIO()
    try:
        file.load_key(password=password, verify_password=True)
    except InvalidKeyError:
        raise locked(password) from None
    file.decrypt(plain)
    return plain.getvalue()


def check_unpacked_size(content: bytes) -> None:
    """By the sizes that an archive declares, which `zipfile` never reads past."""
    if not content.startswith(ARCHIVE):
        return
    if sum(member.file_size for member in archive_of(content).infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableError(
            f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB"
        )


def archive_of(content: bytes) -> zipfile.ZipFile:
    if content.startswith(COMPOUND_FILE):
        raise UnreadableError("it is in Office's format from before 2007; save it in the new one")
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile:
        raise UnreadableError("it is damaged, or not what its suffix says") from None


class Package:
    def __init__(self, content: bytes) -> None:
        self._archive = archive_of(content)
        self._members = {name.lower().replace("\\", "/"): name for name in self._archive.namelist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def content(self, part: str) -> bytes:
        if part not in self:
            raise UnreadableError(f"it is damaged: {part or 'its main part'} is missing")
        return self._archive.read(self._members[part.lower()])

    def xml(self, part: str) -> "Element":
        """Without namespaces, which differ between the strict and the usual Office formats."""
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self.content(part), parser)
        for element in root.iter(etree.Element):
            element.tag = str(element.tag).rpartition("}")[2]
            for name, value in element.items():
                if "}" in name:
                    element.set("r-" * ("relationships}" in name) + name.rpartition("}")[2], value)
        etree.strip_elements(root, "Fallback", with_tail=False)  # A copy, for older programs.
        for equation in list(root.iter("oMath")):
            text = linear(equation)
            before = "".join(equation.xpath("(preceding-sibling::*[1]//t)[last()]/text()"))
            equation.clear(keep_tail=True)
            equation.tag, equation.text = "t", text if before[-1:].isdigit() else text.lstrip()
        return root

    def links(self, part: str, kind: str = "") -> dict[str, str]:
        """The parts of a kind that an Office part refers to, by the id that it knows each by."""
        folder, name = posixpath.split(part)
        if (index := posixpath.join(folder, "_rels", f"{name}.rels")) not in self:
            return {}
        return {
            link.get("Id", ""): beside(part, link.get("Target", ""))
            for link in self.xml(index)
            if not kind or link.get("Type", "").endswith(f"/{kind}")
        }

    def linked(self, part: str, kind: str) -> list["Element"]:
        return [self.xml(name) for name in self.links(part, kind).values() if name in self]

    @property
    def main_part(self) -> str:
        return next(iter(self.links("", "officeDocument").values()), "")

    @property
    def title(self) -> str:
        titles = (root.findtext("title") or "" for root in self.linked("", "core-properties"))
        return own_title(next(titles, ""))


def beside(part: str, target: str) -> str:
    """The part that an address in `part` leads to."""
    path = posixpath.join(posixpath.dirname(part), unquote(target.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
