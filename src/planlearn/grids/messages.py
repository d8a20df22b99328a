"""An insight as Slack, Teams or a program takes it. What a document says stays text in each."""

import html
import json
import re
from collections.abc import Iterator, Sequence

from planlearn.domain.insight import Change, ChangeKind, Insight, QuotedValue
from planlearn.domain.watch import WebhookFormat
from planlearn.text.words import shorten

MAX_CHANGES = 20
"""Slack takes 50 blocks."""
MAX_BYTES = 12_000
"""Teams takes about 28 KB, with all that it adds, and it may count two bytes for a letter."""
SLACK_TEXT_CHARS = 3000
SOURCE_CHARS = 150

_HOSTS: dict[str, WebhookFormat] = {
    ".slack.com": "slack",
    ".webhook.office.com": "teams",
    ".logic.azure.com": "teams",
    ".api.powerplatform.com": "teams",
}
_WORDS: dict[ChangeKind, tuple[str, str, str]] = {
    "contradicted": ("The source now says otherwise", "Confirmed", "Now"),
    "changed": ("Changed", "Was", "Now"),
    "new_row": ("New row", "", ""),
    "gone_row": ("Row removed", "", ""),
}
_ACTIVE = re.compile(r"(?<=@)|(?<=\{)(?=\{)|(?<=:)(?=/)|(?<=\w\.)(?=[^\W\d])")
"""Inside a mention, a card's {{DATE()}}, an address or a host's name. Slack's own client makes
links even of plain text, and only a break there stops it."""


def format_for(host: str) -> WebhookFormat:
    return next((kind for end, kind in _HOSTS.items() if host.endswith(end)), "json")


def body(insight: Insight, kind: WebhookFormat) -> bytes:
    if kind == "json":
        data = insight.model_dump(mode="json", include={"grid_id", "title", "message", "changes"})
        event = {"type": insight.kind, "timestamp": insight.created_at.isoformat(), "data": data}
        return json.dumps(event).encode()
    changes, render = insight.changes or [], _for_slack if kind == "slack" else _for_teams
    for shown in range(min(len(changes), MAX_CHANGES), -1, -1):
        paragraphs = [[insight.title, insight.message], *map(list, map(lines, changes[:shown]))]
        paragraphs += [["The rest is in planlearn."]] * (shown < len(changes))
        inert = [[_ACTIVE.sub("\u200b", line) for line in some] for some in paragraphs]
        if len(content := json.dumps(render(inert), ensure_ascii=False).encode()) <= MAX_BYTES:
            break
    return content


def lines(change: Change) -> Iterator[str]:
    what, earlier, later = _WORDS[change.kind]
    yield f"{what}: {', '.join(filter(None, (change.row, change.column)))}"
    if change.after:
        yield f"{earlier}: {_said(change.before)}"
        yield f"{later}: {_said(change.after)}"


def _said(said: QuotedValue | None) -> str:
    if said is None:
        return "from a document that has been removed"
    place = shorten(", ".join(filter(None, (said.source, said.locator))), SOURCE_CHARS)
    return f"{said.value} — “{said.quote}” ({place})" if said.quote else said.value


def _for_slack(paragraphs: Sequence[Sequence[str]]) -> dict[str, object]:
    escaped = (html.escape("\n".join(lines), quote=False) for lines in paragraphs)
    texts = [re.sub(r"&\w*$", "", text[:SLACK_TEXT_CHARS]) for text in escaped]
    plain = ({"type": "plain_text", "text": text, "emoji": False} for text in texts)
    return {
        "text": texts[0],
        "blocks": [{"type": "section", "text": text} for text in plain],
        **dict.fromkeys(("mrkdwn", "unfurl_links", "unfurl_media"), False),
    }


def _for_teams(paragraphs: Sequence[Sequence[str]]) -> dict[str, object]:
    """A `TextBlock` would read Markdown, and a `TextRun` does not."""
    blocks = [
        {
            "type": "RichTextBlock",
            "spacing": "None" if at else "Medium",
            "inlines": [{"type": "TextRun", "text": line, "weight": "Default" if at else "Bolder"}],
        }
        for lines in paragraphs
        for at, line in enumerate(lines)
    ]
    card = {"type": "AdaptiveCard", "version": "1.2", "body": blocks}
    kind = "application/vnd.microsoft.card.adaptive"
    return {
        "type": "message",
        "attachments": [{"contentType": kind, "contentUrl": None, "content": card}],
    }
