"""Source code and settings files, untouched and cited by line."""

from planlearn.domain.source import Document, Part
from planlearn.formats.reading import Reading, decode
from planlearn.text.sentences import Span
from planlearn.text.words import word_set

SUFFIXES = sorted(
    word_set(
        """.bash .c .cc .cfg .cjs .clj .cpp .cs .css .dart .ex .exs .go .gradle .graphql .h .hpp .hs
        .ini .java .jl .js .jsx .kt .lua .m .mjs .php .pl .proto .ps1 .py .pyi .r .rb .rs .scala
        .scss .sh .sql .svelte .swift .tex .tf .toml .ts .tsx .vue .xml .yaml .yml .zig"""
    )
)


def read(content: bytes, name: str) -> Reading:
    text = decode(content)
    return Reading([Document(name, text, [Part(Span(0, len(text)))], is_code=True)])
