"""A web page's main text, without the menus, banners and comments around it."""

import threading
from dataclasses import replace
from functools import partial

from planlearn.formats import html, isolation
from planlearn.formats.reading import OnPage, Reading

MIN_MAIN_CHARS = 250
"""With less than this to go by, trafilatura runs the whole page together, menus included."""


def read_page(name: str, content: bytes, stop: threading.Event) -> Reading:
    """Blocks. A stranger's markup is parsed in the readers' child process, under its limits."""
    return isolation.run(partial(_read, name, content), stop)


def _read(name: str, content: bytes, _on_page: OnPage) -> Reading:
    import trafilatura

    (whole,) = html.read(content, name).documents
    markup = trafilatura.extract(
        content, output_format="html", include_comments=False, favor_recall=True
    )
    if markup:
        (main,) = html.read(markup.encode(), whole.title).documents
        if len(main.text) >= MIN_MAIN_CHARS:
            return Reading([replace(main, title=whole.title)])
    return Reading([whole])
