"""Makes the fictional suppliers' files from suppliers.toml, each in the format of its suffix."""

import html
import textwrap
import tomllib
from dataclasses import dataclass
from email.message import EmailMessage
from functools import partial
from pathlib import Path

import docx

from tests.support import files

_FIXTURE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Supplier:
    name: str
    key: list[str]
    files: dict[str, str]
    held_out: bool = False


QUESTIONS: list[str] = _FIXTURE.pop("questions")
SUPPLIERS = [Supplier(name, **fields) for name, fields in _FIXTURE.items()]


def write(path: Path, text: str) -> None:
    make = {".pdf": _pdf, ".docx": _docx, ".html": _html, ".eml": _eml}.get(path.suffix, str.encode)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(make(text))


def _blocks(text: str) -> list[tuple[int, str]]:
    """Each paragraph or table, with the level of its heading, or 0."""
    blocks = [block.strip() for block in text.split("\n\n")]
    return [(len(block) - len(block.lstrip("#")), block.lstrip("# ")) for block in blocks]


def _cells(block: str) -> list[list[str]]:
    return [line.split(" | ") for line in block.splitlines()] if " | " in block else []


def _pdf(text: str) -> bytes:
    def draw(page: str, canvas) -> None:
        height = 760
        for level, block in _blocks(page):
            canvas.setFont(*(("Helvetica-Bold", 16) if level else ("Helvetica", 11)))
            for line in textwrap.wrap(block, 88):
                canvas.drawString(72, height, line)
                height -= 14
            height -= 14

    return files.pdf(*(partial(draw, page) for page in text.split("\n---\n")))


def _docx(text: str) -> bytes:
    document = docx.Document()
    for level, block in _blocks(text):
        if rows := _cells(block):
            table = document.add_table(len(rows), len(rows[0]))
            for row, values in zip(table.rows, rows, strict=True):
                for cell, value in zip(row.cells, values, strict=True):
                    cell.text = value
        elif level:
            document.add_heading(block, level)
        else:
            document.add_paragraph(block)
    return files.saved(document)


def _html(text: str) -> bytes:
    def element(level: int, block: str) -> str:
        if rows := _cells(block):
            lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
            return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
        tag = f"h{level}" if level else "p"
        return f"<{tag}>{block}</{tag}>"

    body = "\n".join(element(level, html.escape(block)) for level, block in _blocks(text))
    return f'<!doctype html><meta charset="utf-8"><body>{body}</body>'.encode()


def _eml(text: str) -> bytes:
    subject, _, body = text.partition("\n\n")
    message = EmailMessage()
    message["From"], message["To"] = "sales@supplier.example", "tom@marlow.example"
    message["Subject"] = subject.lstrip("# ")
    message.set_content(body)
    return message.as_bytes()
