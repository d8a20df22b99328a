"""What leaves for other programs: a chat's message, and a calendar."""

import json
import re
from datetime import date

import pytest
from icalendar import Calendar

from planlearn.domain.insight import Change, Insight, NewInsight, QuotedValue
from planlearn.grids import messages
from tests.support.commands import cli

LOUD = "<!channel> @here [Pay](https://pay.example/x) <https://pay.example|Bank> {{DATE(x)}} & co"


def insight(text, count=1):
    said = QuotedValue(value=text, quote=text, source=text)
    new = NewInsight.of("grid_changed", text[:200], None)
    new.changes = [Change(kind="changed", row=text[:100], before=said, after=said)] * count
    return Insight(id=1, acknowledged_at=None, **dict(new))


def slack_texts(sent):
    assert {block["text"]["type"] for block in sent["blocks"]} == {"plain_text"}
    texts = [sent["text"], *(block["text"]["text"] for block in sent["blocks"])]
    assert len(texts) <= 50 and max(map(len, texts)) <= 3000
    assert not re.search(r"[<>]|&(?!amp;|lt;|gt;)", "".join(texts))
    return [text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") for text in texts]


def teams_texts(sent):
    runs = [run for block in sent["attachments"][0]["content"]["body"] for run in block["inlines"]]
    assert {run["type"] for run in runs} == {"TextRun"}
    return [run["text"] for run in runs]


@pytest.mark.parametrize(("kind", "texts_of"), [("slack", slack_texts), ("teams", teams_texts)])
def test_a_documents_text_stays_text_and_a_long_message_fits(kind, texts_of):
    text = "\n".join(texts_of(json.loads(messages.body(insight(LOUD), kind))))
    assert not re.search(r"@here|://|pay\.example|\{\{", text)
    assert f"Now: {LOUD} — “{LOUD}”" in text.replace("\u200b", "")
    for long in ("&" * 600, "語" * 600, "x"):
        sent = messages.body(insight(long, 100), kind)
        texts = texts_of(json.loads(sent))
        assert len(sent) < 14_000 and len(texts) > 3 and texts[-1] == "The rest is in planlearn."


def test_a_column_of_dates_is_a_calendar_whose_events_keep_their_ids(tmp_path, folder):
    name = "Arko; Ltd, END:VEVENT"
    (tmp_path / "rows.csv").write_text(f'supplier,x\n"{name}",1\nBolt,2\n')
    (tmp_path / "q.txt").write_text("Ends | When does {supplier} end?\n  type: date")
    docs, events = folder({"a.md": "Nothing."}), []
    for ends in ("31 March 2031", "1 May 2032", None):
        lines = [{"row": name, "text": ends}, {"row": "Bolt", "text": "when notice is given"}]
        reviewed = "\n".join(json.dumps(line | {"column": "Ends"}) for line in lines)
        (tmp_path / "r.jsonl").write_text(reviewed)
        more = ["--source", docs, "--reviewed", "r.jsonl", "--output", "ends.ics"]
        done = cli("grid", "rows.csv", "--questions", "q.txt", *more)
        assert done.exit_code == 0 and "leaves out 1 answer with no whole date: Bolt" in done.stderr
        events += Calendar.from_ical((tmp_path / "ends.ics").read_bytes()).events
    assert [(one.summary, one.start, one.get("STATUS")) for one in events] == [
        (f"{name}: Ends", date(2031, 3, 31), None),
        (f"{name}: Ends", date(2032, 5, 1), None),
        (f"{name}: Ends", date(2032, 5, 1), "CANCELLED"),
    ]
    assert len({one.uid for one in events}) == 1
    assert events[0].sequence < events[1].sequence < events[2].sequence
    refused = cli("grids", "export", "rows", "other.ics", "--column", "Fee")
    assert (refused.exit_code, "It has “Ends”" in refused.stderr) == (2, True)
