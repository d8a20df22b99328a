"""What a quote is from, for the viewer. A text is named by the `version` of its quotes."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from planlearn.formats.pdf.positions import PlacedLine
from planlearn.grids.access import originals
from planlearn.library.originals import Viewed
from planlearn.server.caller import MAX_NUMBER, Caller

router = APIRouter(prefix="/texts", tags=["sources"])

Version = Annotated[str, Path(pattern=r"^[0-9a-f]{1,64}$")]
BYTES = "application/octet-stream"


@router.get("/{version}")
async def get_text(version: Version, user: Caller) -> Viewed:
    return await (await originals(user, version)).view(version)


@router.get(
    "/{version}/original", response_class=Response, responses={200: {"content": {BYTES: {}}}}
)
async def get_original(version: Version, user: Caller) -> Response:
    """The file itself, if it has not changed since it was read."""
    content = await (await originals(user, version)).content(version)
    return Response(content, headers={"Content-Disposition": "attachment"}, media_type=BYTES)


@router.get("/{version}/pages/{page}/lines")
async def get_scanned_lines(
    version: Version, page: Annotated[int, Path(ge=1, le=MAX_NUMBER)], user: Caller
) -> list[PlacedLine]:
    """What OCR reads on a page of a PDF, and where."""
    return await (await originals(user, version)).scanned_lines(version, page)
