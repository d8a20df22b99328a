"""Turns errors into replies."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from planlearn import errors
from planlearn.formats.reading import storable


class Problem(BaseModel):
    detail: str


class RateLimited(BaseModel):
    error: str


RESPONSES: dict[int | str, dict[str, Any]] = {
    400: {"model": Problem, "description": "The request cannot be read."},
    401: {"model": Problem, "description": "In team mode: no token or cookie that works."},
    403: {"model": Problem, "description": "It came from another site, or is not allowed."},
    404: {"model": Problem, "description": "There is no such thing, or it is someone else's."},
    413: {"model": Problem, "description": "The body is over the limit."},
    422: {"model": Problem, "description": "The input is wrong."},
}
CONFLICT: dict[int | str, dict[str, Any]] = {
    409: {"model": Problem, "description": "It does not fit what has already happened."}
}
REFUSALS: dict[int | str, dict[str, Any]] = {
    402: {"model": Problem, "description": "The free runs are spent."},
    429: {"model": RateLimited, "description": "Too many runs. See Retry-After."},
}

_STATUS = {
    errors.NotFoundError: 404,
    errors.UsageError: 422,
    errors.SignInError: 401,
    errors.ForbiddenError: 403,
    errors.ConflictError: 409,
    errors.QuotaError: 402,
    errors.PlanlearnError: 503,
}


def reply_to(error: errors.PlanlearnError) -> JSONResponse:
    if isinstance(error, errors.RateLimitError):
        return JSONResponse({"error": str(error)}, 429, {"Retry-After": str(error.retry_after)})
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": storable(str(error))}, status, challenge)


def openai_reply_to(
    error: errors.PlanlearnError, headers: dict[str, str] | None = None
) -> JSONResponse:
    """For /v1: the shape that chat front ends show."""
    usual = reply_to(error)
    status = 400 if usual.status_code == 422 else usual.status_code
    kept = {name: value for name, value in usual.headers.items() if name != "content-length"}
    return JSONResponse(openai_problem(str(error), status), status, kept | (headers or {}))


def openai_problem(message: str, status: int) -> dict[str, Any]:
    kinds = {402: "insufficient_quota", 429: "rate_limit_error", 503: "server_error"}
    kind = kinds.get(status, "invalid_request_error")
    return {"error": {"message": storable(message), "type": kind, "param": None, "code": None}}


def install(api: FastAPI) -> None:
    @api.exception_handler(errors.PlanlearnError)
    async def explain(_request: Request, error: errors.PlanlearnError) -> JSONResponse:
        return reply_to(error)

    @api.exception_handler(RequestValidationError)
    async def name_the_field(_request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": fields_at_fault(error)}, 422)


def fields_at_fault(error: RequestValidationError) -> str:
    """FastAPI's own reply quotes the input, which may hold a key."""
    return storable(" ".join(map(_in_words, error.errors()[:5])))


def _in_words(problem: Mapping[str, Any]) -> str:
    """A person reads it in the dashboard, and so gets "max cost" for `body.budget.max_cost`."""
    names = [part for part in problem["loc"][1:] if isinstance(part, str)]
    field = f"The {names[-1].replace('_', ' ')}" if names else "The request"
    if problem["type"] == "missing":
        return f"{field} is missing."
    said = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{field} cannot be used: {re.sub('^(?:Input|String|List) ', 'it ', said)}."
