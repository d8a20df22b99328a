"""A run's answer as a file to keep. Text from users, models and sources never becomes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from planlearn.domain.run import AnswerTable, Citation, Run, Statement
from planlearn.domain.table import QueryResult, written
from planlearn.text.sentences import with_bars
from planlearn.text.words import one_line

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&]|^[#+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.6 system-ui, sans-serif }
body { max-width: 46rem; margin: 3rem auto; padding: 0 1.25rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; line-height: 1.25 } h2 { font-size: 1.15rem; margin-top: 2rem }
li { margin: .4rem 0 } a { text-decoration: none; font-size: .8em } small { opacity: .75 }
blockquote { margin: .25rem 0 .9rem; padding-left: .9rem; border-left: 3px solid #8886 }
table { border-collapse: collapse; width: 100%; font-size: .9rem; overflow-wrap: break-word }
table { margin-top: .5rem } .n { text-align: right }
th, td { padding: .35rem .6rem; text-align: left; border-bottom: 1px solid #8884 }
"""


def as_markdown(run: Run) -> str:
    return "\n\n".join(_markdown_blocks(run)) + "\n"


def as_html(run: Run) -> str:
    return html_page(run.task, _html_blocks(run))


def html_page(title: str, blocks: Iterable[str]) -> str:
    """One file, which loads nothing and runs nothing."""
    return (
        '<!doctype html>\n<html><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n<body>\n"
        + "\n".join(blocks)
        + "\n</body></html>\n"
    )


def place(citation: Citation) -> str:
    """A row of a table means little without its header, so that is part of where it is."""
    under = f", under “{'; '.join(citation.header.splitlines())}”" if citation.header else ""
    return f"{citation.source}, {citation.locator}{under}"


def quoted(citation: Citation) -> str:
    return one_line(with_bars(citation.quote))


def markdown_table(lines: Sequence[Sequence[str]]) -> str:
    header, *rows = lines
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def _footer(run: Run) -> str:
    status = "wrong" if run.warning else run.status
    return f"planlearn run {run.id} ({status}), {run.created_at:%Y-%m-%d}, with {run.model}"


def _literal(text: str) -> str:
    return _MARKDOWN.sub(lambda found: "\\" + found[0], one_line(text))


def _markdown_blocks(run: Run) -> Iterator[str]:
    yield f"# {_literal(run.task)}"
    yield from (f"> **{_literal(line)}**" for line in run.warning)
    if run.short_answer:
        mark = "~~" if run.warning else "**"
        yield f"{mark}{_literal(run.short_answer)}{mark}"
    yield from map(_literal, filter(None, (run.lead, run.error)))
    for section in run.sections:
        if section.heading:
            yield f"## {_literal(section.heading)}"
        escaped = (
            line.model_copy(update={"text": _literal(line.text)}) for line in section.statements
        )
        lines = [line.marked() for line in escaped]
        yield from lines if section.is_prose else ["\n".join(f"- {line}" for line in lines)]
        yield from [markdown_table(section.table.lines(_literal))] if section.table else []
    yield from map(_literal, run.notes)
    if run.citations:
        yield "## Sources"
    for citation in run.citations:
        quote = citation.table.query if citation.table else quoted(citation)
        yield f"{citation.n}. {_literal(place(citation))}\n    > {_literal(quote)}"
        yield from [_markdown_table(citation.table)] if citation.table else []
    yield f"---\n\n{_literal(_footer(run))}"


def _markdown_table(table: QueryResult) -> str:
    rule = ["--:" if table.is_numeric(n) else "---" for n in range(len(table.columns))]
    rows = ([_literal(written(cell)) for cell in row] for row in table.rows)
    lines = [list(map(_literal, table.headings)), rule, *rows]
    return "\n".join(f"    | {' | '.join(cells)} |" for cells in lines)


def _html_blocks(run: Run) -> Iterator[str]:
    yield f"<h1>{escape(run.task)}</h1>"
    yield from (f"<blockquote><b>{escape(line)}</b></blockquote>" for line in run.warning)
    if run.short_answer:
        tag = "s" if run.warning else "strong"
        yield f"<p><{tag}>{escape(run.short_answer)}</{tag}></p>"
    yield from (f"<p>{escape(text)}</p>" for text in (run.lead, run.error) if text)
    for section in run.sections:
        if section.heading:
            yield f"<h2>{escape(section.heading)}</h2>"
        lines = list(map(_html_statement, section.statements))
        if section.is_prose:
            yield from (f"<p>{line}</p>" for line in lines)
        else:
            yield f"<ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>"
        yield from [_html_comparison(section.table)] if section.table else []
    yield from (f"<p><small>{escape(note)}</small></p>" for note in run.notes)
    if run.citations:
        yield "<h2>Sources</h2><ol>"
        for citation in run.citations:
            quote = (
                _html_table(citation.table) if citation.table else escape(with_bars(citation.quote))
            )
            quote = f"<blockquote>{quote}</blockquote>"
            yield f'<li id="c{citation.n}"><small>{escape(place(citation))}</small>{quote}</li>'
        yield "</ol>"
    yield f"<hr><p><small>{escape(_footer(run))}</small></p>"


def _html_table(table: QueryResult) -> str:
    sides = [' class="n"' * table.is_numeric(n) for n in range(len(table.columns))]

    def row(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(sides, map(escape, cells), strict=True)
        return f"<tr>{''.join(f'<{tag}{side}>{cell}</{tag}>' for side, cell in pairs)}</tr>"

    rows = [row("th", table.headings), *(row("td", map(written, cells)) for cells in table.rows)]
    return f"<code>{escape(table.query)}</code><table>{''.join(rows)}</table>"


def _html_comparison(table: AnswerTable) -> str:
    rows = ["".join(f"<th>{escape(column)}</th>" for column in ("", *table.columns))]
    for row in table.rows:
        cells = "".join(f"<td>{_html_statement(cell)}</td>" for cell in row.cells)
        rows.append(f"<th>{escape(row.heading)}</th>{cells}")
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _html_statement(statement: Statement) -> str:
    links = "".join(f'<a href="#c{n}">[{n}]</a>' for n in statement.citations)
    mark = statement.mark and f" <small>({statement.mark})</small>"
    return f"{escape(statement.text)}{mark} {links}"
