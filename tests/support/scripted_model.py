"""An OpenAI-compatible server on loopback that says what a test tells it to.

A reply is chosen by the name of the schema that the request asks for. Out of the box it can play a
small model over the example library.
"""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log

FACTS = {
    "account owner": ("Ines Prado", "Tomas Brandt", "Amara Okafor", "Mei Lindqvist"),
    "office": ("Lisbon", "Hamburg", "Dublin", "Malmö"),
    "annual fee": ("€84,000", "€126,500", "€58,200", "€19,750"),
    "notice period": ("120 days", "90 days", "45 days", "60 days", "30 days"),
    "spending": ("€271,300",),
}


@dataclass
class Raw:
    """A whole HTTP reply."""

    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


def error(status, message, **headers):
    return Raw(status, {"error": {"message": message}}, headers)


def completion(content, finish_reason="stop", usage=True, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    counts = {"usage": {"prompt_tokens": 100, "completion_tokens": 10}} if usage else {}
    return Raw(200, {"choices": [choice], **counts})


@dataclass
class Call:
    body: dict
    key: str
    path: str = ""

    @property
    def name(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("name", "")

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


def _names(task):
    return re.findall(r"(?<= )[A-Z]\w+(?: [A-Z]\w+)*", task)


def outlined(*names, of="", expects="text", kind="answer", find=()):
    return {"find": list(find), "of": of, "names": list(names), "expects": expects, "kind": kind}


EXPECTS = {"Who ": "name", "When ": "date", "Where ": "place", "How m": "number"}
EXPECTS |= dict.fromkeys(("Is ", "Do ", "Does ", "Are ", "Was "), "yes_no")


def outline_of_format_1(task):
    """For the release's code, which writes the data that upgrades are tested on."""
    names = _names(task) or task.rstrip("?").split()[-1:]
    find = next((fact for fact in FACTS if fact in task), "")
    kind = "report" if task.startswith("Research") else "compare" if len(names) > 1 else "fact"
    return {"kind": kind, "names": names[:4], "via": "", "find": find}


def outline(call):
    task = call.prompt
    if '"via"' in call.body["messages"][0]["content"]:
        return outline_of_format_1(task)
    if task.startswith("Which contracts"):
        return outlined(of="contracts", expects="list", kind="each")
    names = (_names(task) or task.rstrip("?").split()[-1:])[:4]
    if kind := {"Research": "report", "Summarise": "summary"}.get(task.split()[0]):
        return outlined(*names, kind=kind)
    someone = re.search(rf"the (?:account owner|agent) (?:for|of) {re.escape(names[0])}", task)
    of = someone[0] if someone and not task.startswith("Who is the") else names[0]
    expects = next((kind for start, kind in EXPECTS.items() if task.startswith(start)), "text")
    return outlined(*names, of=of, expects=expects)


def several(call):
    thens = {"higher": "higher", "lower": "lower", "same": "same", "Compare": "table"}
    then = next((then for word, then in thens.items() if word in call.prompt), "say")
    finds = [fact for fact in FACTS if fact in call.prompt]
    return {"then": then, "of": "each", "find": finds or ["annual fee"]}


def _read(text, question):
    if any(year not in text for year in re.findall(r"\b20\d\d\b", question)):
        return "unknown"
    if "renew" in question:
        return "no" if "not renew" in text else "yes" if "renews" in text else "unknown"
    values = [value for fact in FACTS if fact in question and fact in text for value in FACTS[fact]]
    return next((value for value in values if value in text), "unknown")


def reading(call):
    text, _, question = call.prompt.rpartition("Question: ")
    return {"answer": _read(text.rpartition("Text: ")[2], question.partition("\n")[0])}


def entry(answer, *quotes, question=1, **more):
    """What a strong model says to one question."""
    return {"question": question, "quotes": list(quotes), "answer": answer, **more}


def readings(call):
    """From the last sentence that has it, which is the newest document's."""
    documents = re.findall(r"<document .*?>\n(.*?)\n</document>", call.prompt, re.DOTALL)
    said = [one for text in documents for one in re.split(r"(?<=\.)\s+|\n+", text)]
    entries = []
    for number, question in re.findall(r"^Question (\d+) \(.*?\): (.*)", call.prompt, re.MULTILINE):
        found = [(_read(one, question), re.sub(r"^\[.*?\] ", "", one)) for one in said]
        stated = [pair for pair in found if pair[0] != "unknown"]
        named = [pair for pair in stated if any(name in pair[1] for name in _names(question))]
        entries.append(entry(*(named or stated or [[None]])[-1], question=int(number)))
    return {"entries": entries}


def column_type(call):
    question = call.prompt.partition("\n")[0]
    kinds = {"fee": "money", "notice": "duration", "renew": "yes_no"}
    kind = next((kind for word, kind in kinds.items() if word in question), "text")
    return {"type": kind, "work": "steps" if "office" in question else "read"}


def writing(call):
    notes = re.findall(r"^(\d+)\. (?:\(.*?\) )?(.*)$", call.prompt, re.MULTILINE)
    return {"claims": [{"text": text, "notes": [int(number)]} for number, text in notes[:4]]}


def understood(*parts, language="en"):
    """Each part is a kind, or a kind and its text."""
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    return {"parts": [{"kind": kind, "text": text} for kind, text in pairs], "language": language}


def message_in(call):
    return re.sub(r"\(\d\) ", "", call.prompt.rpartition("Message: ")[2])


WHICH_ONE = "Who or what do you mean by “that supplier”?"
KINDS = {
    "hello": r"(?:hi|hello(?: there)?|test)\W*$",
    "thanks": r"thanks\W*$",
    "forget": r"forget that",
    "preference": r"always |never |from now on|call me",
    "fact_of_taste": r"i am allergic|i (?:love|hate) ",
    "fact": r"remember that (.*)|(?:i (?:now )?work|my|our) [^?]*$",
    "save": r"save (?:it|that|the answer) (?:to|as) (\S+\w)",
    "task_unclear": r"what is [a-z ]*that supplier[a-z ]*\?",
}


def understanding(call):
    """By how each sentence begins, which is enough for the messages of these tests."""
    parts = []
    for said in re.split(r"(?<=[.?!]) (?=[A-Z])", message_in(call)):
        found = {kind: re.match(start, said, re.IGNORECASE) for kind, start in KINDS.items()}
        kind = next((kind for kind in found if found[kind]), "task")
        text = found[kind][1] if kind != "task" and found[kind].lastindex else said
        parts.append((kind, WHICH_ONE if kind == "task_unclear" else text))
    if asked := re.search(
        r"Earlier: (.*)that supplier(.*?\?).* → Who or what.*\nMessage", call.prompt
    ):
        parts = [("follow_up", f"{asked[1]}{message_in(call)}{asked[2]}")]
    if earlier := re.findall(r"^Earlier: (.*?\?) → ", call.prompt, re.MULTILINE):
        other = re.fullmatch(r"(?i:and|what about)(?: for)? ([A-Z].*)\?", message_in(call))
        if other and (names := _names(earlier[-1])):
            parts = [("follow_up", earlier[-1].replace(names[0], other[1]))]
    if (fact := re.search(r"Known: (our \w+) is (.*?)\.?\n", call.prompt)) and parts[0][
        0
    ] == "task":
        whole = parts[0][1].replace(fact[1], fact[2])
        parts[0] = ("follow_up" if whole != parts[0][1] else "task", whole)
    return understood(*parts) if {kind for kind, _ in parts} != {"task"} else understood("task")


def outdating(call, new, old):
    """The number of the note that has `old`, if what is new has `new`."""
    found = re.search(rf"^(\d+)\. .*{old}(?s:.*)^New: .*{new}", call.prompt, re.MULTILINE)
    return {"answer": found[1] if found else "none"}


def tailoring(call):
    def topics(pattern):
        return re.findall(rf"^Said: {pattern} (\w+)", call.prompt, re.MULTILINE | re.IGNORECASE)

    unwanted = topics(r"never \w+")
    wanted = topics("(?:always cover|you missed)")
    return {"add": [one for one in wanted if one not in unwanted], "drop": unwanted}


def querying(model, queries):
    """Has it write these for these tasks, and none for any other. It takes each for German."""
    model.replies["Understanding"] = understood("task", language="de")

    def sql(call):
        return queries.get(call.prompt.rpartition("Task: ")[2], "")

    model.replies["Query"] = lambda call: {"sql": sql(call)}
    model.replies["Holding"] = {"answer": "rows"}


def ruled(*verdicts):
    """A ruling on each statement in turn, from all of its quotes. The last verdict stays."""

    def reply(call):
        cited = re.findall(r"^Statement (\d+) \(quotes (.*?)\)", call.prompt, re.MULTILINE)
        return {
            "rulings": [
                {
                    "statement": int(number),
                    "quotes": [int(n) for n in re.findall(r"\d+", quotes)],
                    "verdict": verdicts[min(int(number), len(verdicts)) - 1],
                }
                for number, quotes in cited
            ]
        }

    return reply


DEFAULTS = {
    "Understanding": understanding,
    "Proposals": {"columns": []},
    "Picks": {"entries": []},
    "Formula": {"formula": ""},
    "Absences": {"statements": []},
    "Translation": lambda call: {"english": call.prompt},
    "Outdated": {"answer": "none"},
    "Tailoring": tailoring,
    "Truth": {"answer": "true"},
    "Rulings": ruled("supported"),
    "Outline": outline,
    "Described": {"answer": "someone"},
    "HowMany": {"answer": "one"},
    "Several": several,
    "Each": {"things": "contracts", "ask": "Does X renew automatically?", "keep": "yes"},
    "Conditions": {"conditions": []},
    "Reading": reading,
    "Readings": readings,
    "Affirmed": {"answer": "yes"},
    "Amending": {"answer": "mentions"},
    "Statement": {"answer": "That is how long it takes."},
    "Restated": {"answer": "true"},
    "ColumnType": column_type,
    "Naming": {"kind": "", "parties": [], "date": ""},
    "Sameness": {"answer": "different"},
    "Writing": writing,
    "Angles": {"headings": ["Versioning", "Error handling", "Security", "Pagination"]},
    "Choice": {"numbers": [1, 2]},
    "Rethought": {"thought": "Nothing else would help.", "query": ""},
    "Critique": {"gaps": []},
    "Ruling": {"supported": "yes"},
    "Reworded": lambda call: {"question": call.prompt},
    "Greeting": {"hello": True},
}


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # Past the default of five, a connection is tried again a second later.


class ScriptedModel:
    """A reply is a dict (sent as JSON), a string, a `Raw`, or a function of the `Call` that gives
    one. In a list, each is used in turn and the last stays."""

    def __init__(self):
        self.replies = dict(DEFAULTS)
        self.intercept = lambda call: None
        """Sees every call first. It may block, and what it returns, if anything, is the reply."""
        self.seconds_a_chunk = 0.0
        self.calls = []
        self._server = _Server(("127.0.0.1", 0), _handler(self))
        self._server.handle_error = lambda *_: None  # Clients are killed in mid-request on purpose.
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def called(self, name):
        return [call for call in self.calls if call.name == name]

    def hold(self, matches):
        """Block the calls that match. Gives an event set on arrival, and one to set to let go."""
        arrived, release = threading.Event(), threading.Event()

        def intercept(call):
            if matches(call):
                arrived.set()
                release.wait(60)

        self.intercept = intercept
        return arrived, release

    def reply_to(self, call):
        self.calls.append(call)
        reply = self.intercept(call)
        if reply is None:
            reply = self.replies[call.name]
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply(call) if callable(reply) else reply
        return json.dumps(reply, ensure_ascii=False) if isinstance(reply, dict) else reply


def _handler(model):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            key = self.headers.get("Authorization", "").removeprefix("Bearer ")
            reply = model.reply_to(Call(body, key, self.path))
            if isinstance(reply, str) and body.get("stream"):
                return self._stream(reply)
            reply = completion(reply) if isinstance(reply, str) else reply
            is_json = isinstance(reply.body, dict)
            self._head(reply.status, "application/json" if is_json else "text/html", reply.headers)
            self.wfile.write((json.dumps(reply.body) if is_json else reply.body).encode())
            return None

        def _stream(self, text):
            self._head(200, "text/event-stream", {})
            pieces = re.findall(r".{1,8}", text, re.DOTALL)
            chunks = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in pieces]
            chunks.append({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})
            for chunk in chunks:
                self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
                time.sleep(model.seconds_a_chunk)
            self.wfile.write(b"data: [DONE]\n\n")

        def _head(self, status, content_type, headers):
            self.send_response(status)
            for name, value in {"Content-Type": content_type, **headers}.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()

        def log_message(self, *_):
            pass

    return Handler


def leaning(reply, **chances):
    """A small model's reply, with the probability that it gave each word."""
    options = [{"token": word, "logprob": log(chance)} for word, chance in chances.items()]
    body = completion(json.dumps(reply)).body
    body["choices"][0]["logprobs"] = {"content": [{"top_logprobs": options}]}
    return Raw(200, body)
