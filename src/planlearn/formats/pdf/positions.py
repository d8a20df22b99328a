"""Where the lines of a scanned page are, for a viewer to mark and to select."""

from contextlib import closing

from pydantic import BaseModel, Field

from planlearn.formats.pdf import ocr, opened
from planlearn.formats.reading import OnPage


class PlacedLine(BaseModel):
    text: str
    box: list[float] = Field(description="Left, top, width and height, as shares of the page.")


def lines_on(content: bytes, number: int, _on_page: OnPage) -> list[PlacedLine]:
    """None without OCR, or for a page that was scanned on its side."""
    with closing(opened(content, None)) as pdf:
        if not (ocr.is_installed() and 0 < number <= len(pdf)):
            return []
        page = pdf[number - 1]
        image = page.render(ocr.LONG_SIDE_PIXELS / max(page.get_size())).to_numpy()
    height, width = image.shape[:2]
    placed = []
    for line in (one for one in ocr.lines_in(image) if one.score > ocr.LEGIBLE):
        xs, ys = [x / width for x, _ in line.box], [y / height for _, y in line.box]
        box = [min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)]
        placed.append(PlacedLine(text=line.text, box=box))
    return placed
