"""Sets the fictional contracts beside this file as the PDFs that `planlearn demo` reads.

Paragraphs are apart by a blank line. The first is the title, and one that begins with # a heading.
"""

from html import escape
from itertools import cycle
from pathlib import Path

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

from planlearn.grids.example import CONTRACTS

FONTS = (("Times-Roman", "Times-Bold", 12), ("Helvetica", "Helvetica-Bold", 11))


def make_pdf(source: Path, regular: str, bold: str, size: int) -> None:
    title, *paragraphs = source.read_text(encoding="utf-8").strip().split("\n\n")
    body = ParagraphStyle("body", fontName=regular, fontSize=size, leading=1.4 * size, spaceAfter=9)
    heading = ParagraphStyle("heading", body, fontName=bold, spaceBefore=12, keepWithNext=True)
    top = ParagraphStyle("title", heading, fontSize=18, alignment=1, spaceAfter=24)

    def footer(canvas, document) -> None:
        canvas.setFont(regular, 8)
        canvas.drawString(78, 40, f"{source.stem} - fictional example - page {document.page}")

    story = [Paragraph(escape(title), top)] + [
        Paragraph(escape(text.removeprefix("# ")), heading if text.startswith("# ") else body)
        for text in paragraphs
    ]
    pdf = SimpleDocTemplate(str(CONTRACTS / f"{source.stem}.pdf"), title=title, invariant=True)
    pdf.build(story, onFirstPage=footer, onLaterPages=footer)


if __name__ == "__main__":
    for source, font in zip(sorted(Path(__file__).parent.glob("*.txt")), cycle(FONTS)):
        make_pdf(source, *font)
