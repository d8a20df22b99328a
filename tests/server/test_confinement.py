"""Walks the route table, so a new route is tested by being there.

Ann has one of everything. Bob calls every route with each of her ids, and with her name wherever
a name can go. He must learn nothing of hers and change nothing of hers. Nor may a viewer and a
reviewer of one of her grids and playbooks, but by the routes that are listed here for their roles.
A former reviewer is as Bob is.
"""

import asyncio
import io
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import pytest
import sqlalchemy as sa
from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi
from fastapi.routing import iter_route_contexts

from planlearn.grids.grids import Grids
from planlearn.grids.watching import Watching
from planlearn.server import caller, serve
from planlearn.server.api import create_api
from planlearn.server.caller import Caller, Runs
from planlearn.server.routes.grids import Viewer
from planlearn.store.locks import is_held
from planlearn.store.schema import metadata
from tests.server.team import SESSION, serving
from tests.server.test_grids import ended
from tests.support.processes import wait_for

PUBLIC = {"/healthz", "/readyz", "/openapi.json"}
NOBODYS = {"/v1/models/{name}"}
"""Routes whose parameter names nothing that a user owns."""
SECRET = "Zanzibar"
SECRETS = re.compile(f"{SECRET}|whsec_", re.IGNORECASE)
"""It is in the address of her webhook too, whose own secret begins so."""
QUESTION = "What is the annual fee for Corvo?"
WORDS = {"user_id": "ann", "user": "ann", "role": "user", "model": "planlearn"}
QUIET_SECONDS = 0.2
"""A stream that never ends is read for this long."""
GRID, CELL = "/api/v1/grids/{grid_id}", "/api/v1/grids/{grid_id}/cells/{row}/{column}"
VIEWING = {
    *(f"GET {GRID}{below}" for below in ("", "/learning", "/export")),
    *(
        f"GET /api/v1/texts/{{version}}{below}"
        for below in ("", "/original", "/pages/{page}/lines")
    ),
    f"GET {CELL}/nearest",
    "PUT /api/v1/playbooks/{playbook_id}/joined",
}
REVIEWING = {
    *(f"PUT {CELL}", f"DELETE {CELL}", f"PUT {CELL}/flag", f"POST {GRID}/confirmations"),
    *(f"GET {GRID}/reviewers", f"PUT {GRID}/assignments", f"POST {GRID}/columns/{{column}}/values"),
}
OPEN_TO = {"bob": set(), "former": set(), "viewer": VIEWING, "reviewer": VIEWING | REVIEWING}
"""Any other route is the owner's alone."""
CHANGED_BY = {"reviewer": REVIEWING | {"DELETE /api/v1/account/data"}}


async def furnish(ann):
    """Everything here has the secret in it. A new kind of thing with an id needs a line."""
    files = {
        f"{SECRET}.md": f"# Corvo\n\nThe annual fee for Corvo is €58,200, paid in {SECRET}.",
        f"{SECRET}.csv": f"{SECRET},amount\nCorvo,1\nTarn,2\n",
    }
    await ann.post("/api/v1/sources", files=[("files", file) for file in files.items()])
    assert SECRET in (await ann.ask(QUESTION))["citations"][0]["quote"]
    await ann.post(
        "/api/v1/memories", json={"text": f"The annual fee for Corvo is paid in {SECRET}."}
    )
    grid = {"name": SECRET, "columns": ["firm"], "rows": [[SECRET], ["Corvo"]]}
    asked = {"questions": ["Who is {firm}?", "Why {firm}?"]}
    made = await ann.post("/api/v1/grids", json=grid | asked)
    await ann.post("/api/v1/playbooks", json={"grid_id": made.json()["id"]})


async def share(ann, site):
    """Its grid may read what has the secret, and only its webhook has that. Gives the ids."""
    await ann.post(
        "/api/v1/sources", files={"files": ("q.md", "# Quill\n\nIts annual fee is €84,000.")}
    )
    asked = ["Who is {firm}?", "What is the annual fee for {firm}?"]
    asked += ["When does {firm} end?", "type: date"]
    grid = {"columns": ["firm"], "rows": [["Quill"], ["Nobody"]], "questions": asked}
    ids = {"grids": (await ann.post("/api/v1/grids", json=grid)).json()["id"]}
    await ann.post(f"{(path := GRID.format(grid_id=ids['grids']))}/fill", json={})
    (quote,) = (await ended(ann, path))["cells"][1]["evidence"]
    hooked = await ann.patch(f"{path}/watch", json={"webhook": f"{site.url}/{SECRET}"})
    assert SECRETS.search(hooked.json()["signing_secret"])
    saved = await ann.post("/api/v1/playbooks", json={"grid_id": ids["grids"]})
    for kind, id_ in (ids := ids | {"playbooks": saved.json()["id"]}).items():
        grants = ("viewer", "view"), ("reviewer", "review"), ("former", "review"), ("former", None)
        for person, role in grants:
            await ann.put(f"/api/v1/{kind}/{id_}/shares", json={"person": person, "role": role})
    return {f"{kind}, shared": id_ for kind, id_ in (ids | {"versions": quote["version"]}).items()}


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    operation: dict
    schemas: dict
    asks_who_is_calling: bool

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def names_a_user(self):
        return "{user_id}" in self.path or "user_id" in self.request("").get("json", {})

    @property
    def first_parameter(self):
        return next(iter(re.findall(r"{(?!user_id)(\w+)}", self.path)), None)

    @property
    def takes_an_id(self):
        return bool(self.first_parameter) and self.path not in NOBODYS

    def requests(self, ids):
        """Each id in each place. Optional fields go singly, or one refusal would hide the rest."""
        fields = {field for one in self.schemas.values() for field in one.get("properties", {})}
        fields |= {one["name"] for one in self.operation.get("parameters", [])}
        made = (
            self.request(id_, field)
            for field in [
                None,
                *(one for one in sorted(fields) if one == "q" or _is_reference(one)),
            ]
            for id_ in _suited(ids, self.first_parameter or field or "")
        )
        return {repr(one): one for request in made for one in self._in_each_form(request)}.values()

    def _in_each_form(self, request):
        """With each value of a parameter that has only a few, such as an export's format."""
        yield request
        for one in self.operation.get("parameters", []):
            for choice in one["schema"].get("enum", []) if one["in"] == "query" else []:
                yield request | {"params": request["params"] | {one["name"]: choice}}

    def request(self, id_, optional=None):
        def value(schema, name=""):
            if "$ref" in schema:
                return value(self.schemas[schema["$ref"].rpartition("/")[2]], name)
            if choices := schema.get("anyOf") or schema.get("oneOf"):
                return value(choices[0], name)
            if "enum" in schema or "const" in schema:
                return schema.get("const") or schema["enum"][0]
            if schema.get("type") == "object":
                wanted = [*schema.get("required", []), optional]
                fields = schema.get("properties", {})
                return {name: value(fields[name], name) for name in fields if name in wanted}
            if schema.get("type") == "array":
                return [value(schema["items"], name)]
            text = WORDS.get(name, id_ if _is_reference(name) else QUESTION)
            return {"integer": 1, "number": 1, "boolean": True}.get(schema.get("type"), text)

        path = self.path.replace("{user_id}", "ann")
        path = re.sub(r"{\w+}", "1", re.sub(r"{\w+}", id_, path, count=1))
        query = {
            one["name"]: value(one["schema"], one["name"])
            for one in self.operation.get("parameters", [])
            if one["in"] == "query" and (one.get("required") or _is_reference(one["name"]))
        }
        request = {"method": self.method, "url": path, "params": query}
        if optional == "q":
            query["q"] = "annual fee"
        content = self.operation.get("requestBody", {}).get("content", {})
        if "application/json" in content:
            request["json"] = value(content["application/json"]["schema"])
        elif content:
            fields = value(content["multipart/form-data"]["schema"])
            request["files"] = dict.fromkeys(fields, ("note.md", QUESTION))
        return request


def _is_reference(field):
    return field in ("user", "sources") or field.endswith(("_id", "_ids"))


def _suited(ids, field):
    """The id of the kind that the field is named after, or failing that, all."""
    named = {id_ for kind, id_ in ids.items() if field and kind.startswith(field[:3])}
    return sorted(named or set(ids.values()))


def route_table(api):
    """Also the routes that are left out of the API's description, and whatever is mounted."""
    for context in iter_route_contexts(api.routes):
        if context.path in PUBLIC:
            continue
        assert getattr(context, "dependant", None), f"{context.path} cannot be walked"
        alone = FastAPI()
        alone.add_api_route(
            context.path, context.endpoint, methods=context.methods, response_model=None
        )
        described = get_openapi(title="one", version="1", routes=alone.routes)
        schemas = described.get("components", {}).get("schemas", {})
        asks = _depends_on(context.dependant, caller._signed_in)
        for method, operation in described["paths"][context.path_format].items():
            if (method, context.path) != ("get", SESSION):
                yield Route(method.upper(), context.path_format, operation, schemas, asks)


def _depends_on(dependant, call):
    return dependant.call is call or any(_depends_on(one, call) for one in dependant.dependencies)


def rows_of(app, owner):
    with app.store.transaction(write=False) as db:
        return {
            table.name: db.execute(
                sa.select(table).filter_by(owner=owner).order_by(*table.primary_key)
            ).all()
            for table in metadata.sorted_tables
        }


def ids_in(rows):
    """One of each kind."""
    ids = {
        table: str(found[0].id)
        for table, found in rows.items()
        if found and "id" in found[0]._fields
    }
    return ids | {
        "conversations": rows["runs"][0].conversation_id,
        "playbooks": json.loads(rows["playbooks"][0].body)["id"],
        "versions": rows["documents"][0].version,
    }


async def call(client, request):
    """Gives the status, and as much of the reply as there is. A workbook is unpacked."""
    content = b""
    async with client.stream(**request) as reply:
        endless = request["method"] == "GET" and "event-stream" in reply.headers.get(
            "Content-Type", ""
        )
        with suppress(TimeoutError):
            async with asyncio.timeout(QUIET_SECONDS if endless else None):
                async for piece in reply.aiter_bytes():
                    content += piece
    if zipfile.is_zipfile(packed := io.BytesIO(content)):
        with zipfile.ZipFile(packed) as parts:
            content = b"".join(map(parts.read, parts.namelist()))
    return reply.status_code, content.decode(errors="replace").replace("\r\n ", "")


async def faults(team, routes, model, site):
    ann, stranger = await team.member("ann"), await team.client({"X-Planlearn-User": "ann"})
    await furnish(ann)
    ids = ids_in(rows_of(team.app, "ann"))
    shared = await share(ann, site)
    await ann.get("/api/v1/grids")
    await _settled(team.app.user("ann"))
    found = set()
    for route in routes:
        if not route.asks_who_is_calling:
            found.add(f"{route} does not ask who is calling")
        if (await call(stranger, route.request(ids["runs"])))[0] != 401:
            found.add(f"{route} is open to strangers")
    for name in OPEN_TO:
        found |= await faults_of(name, team, routes, model, ids | shared, shared.values())

    # A 404 for Bob proves nothing unless Ann gets further. She deletes last, parts before wholes.
    deleting = [route for route in reversed(routes) if route.method == "DELETE"]
    for route in [*(route for route in routes if route.method != "DELETE"), *deleting]:
        if route.takes_an_id and not await _reaches(ann, route, ids | shared):
            found.add(f"{route} was not tested: `furnish` gives Ann nothing that it takes")
    return found


async def faults_of(name, team, routes, model, ids, shared):
    client, found = await team.member(name), set()
    client.headers.update({"X-Planlearn-User": "ann", "Last-Event-ID": "0"})
    await client.post("/api/v1/sources", files={"files": ("own.md", "Corvo has an annual fee.")})
    await team.app.user("ann").memory.change_settings(paused=False)
    model.calls.clear()
    hers = rows_of(team.app, "ann")

    # What takes an id goes first, while they have nothing whose serial number could be one of hers.
    for route in sorted(routes, key=lambda one: (not one.takes_an_id, one.method != "DELETE")):
        refusals = {403} if route.names_a_user else {404, 422} if route.takes_an_id else None
        for request in route.requests(ids):
            status, text = await call(client, request)
            is_shared = OPEN_TO[name] and any(id_ in request["url"] for id_ in shared)
            if SECRETS.search(text):
                found.add(f"{route} shows Ann's data to {name}")
            if is_shared and str(route) in OPEN_TO[name]:
                is_right = status not in (403, 404)
            else:
                is_right = not refusals or status in refusals or (is_shared and status == 403)
            if status >= 500 or not is_right:
                found.add(f"{route} gives {name} {status}")
        before, hers = hers, rows_of(team.app, "ann")
        if before != hers and str(route) not in CHANGED_BY.get(name, ()):
            found.add(f"{route} lets {name} change Ann's data")

    runs = [await client.finished(run["id"]) for run in await client.json("/api/v1/runs")]
    assert runs and model.calls
    return found | (
        {f"a run of {name}'s read Ann's data"} if SECRET in str([runs, model.calls]) else set()
    )


async def _settled(user):
    """Nothing is still being written for the user."""
    await user.embed()
    for run in await user.runs(100):
        await asyncio.to_thread(wait_for, lambda id_=run.id: not is_held(user.app.store, id_))


async def _reaches(ann, route, ids):
    for request in route.requests(ids):
        status, text = await call(ann, request)
        if status != 404 and not (status == 422 and re.search("cannot be used|is missing", text)):
            return True
    return False


def forget_the_caller(api):
    """Routes with the mistakes that the walk is there to find."""

    @api.get("/open/{run_id}")
    async def open_to_all(run_id: str, scheduler: Runs):
        return await scheduler.app.user("ann").run(run_id)

    @api.post("/api/v1/hidden/{name}", include_in_schema=False)
    async def trusting(name: str, user: Caller):
        await user.app.user("ann").memory.change_settings(paused=True)

    @api.get("/api/v1/book")
    async def only_in_a_workbook(user: Caller, format: Literal["none", "xlsx"] = "none"):
        hers = Grids(user.app.user("ann"))
        grid = await hers.find(SECRET)
        return Response(await hers.exported(grid.id, format) if format == "xlsx" else b"")

    @api.get("/api/v1/unlisted/{grid_id}")
    async def open_to_guests(access: Viewer):
        return (await Watching(access.host, access.grid_id).stored()).secret

    @api.get("/v1/unknown/{thing_id}")
    async def of_a_new_kind(thing_id: str, user: Caller):
        return await user.run("none")

    return api


@pytest.mark.slow
@pytest.mark.usefixtures("database")
async def test_every_route_is_confined_to_its_caller(site, open_user, monkeypatch, model):
    app = open_user(team=True, rate_limit="off", free_runs="off").app
    api = forget_the_caller(create_api(app))
    monkeypatch.setattr(serve, "create_api", lambda _: api)
    async with serving(app) as team:
        assert await faults(team, list(route_table(api)), model, site) == {
            "GET /open/{run_id} does not ask who is calling",
            "GET /open/{run_id} is open to strangers",
            *(
                fault.replace("NAME", name)
                for name in OPEN_TO
                for fault in (
                    "GET /open/{run_id} shows Ann's data to NAME",
                    "GET /open/{run_id} gives NAME 200",
                    "GET /api/v1/book shows Ann's data to NAME",
                    "POST /api/v1/hidden/{name} gives NAME 200",
                    "POST /api/v1/hidden/{name} lets NAME change Ann's data",
                )
            ),
            *(
                f"GET /api/v1/unlisted/{{grid_id}} {fault}"
                for name in ("viewer", "reviewer")
                for fault in (f"gives {name} 200", f"shows Ann's data to {name}")
            ),
            "GET /v1/unknown/{thing_id} was not tested: `furnish` gives Ann nothing that it takes",
        }
