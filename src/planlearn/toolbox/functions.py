"""Typed Python functions as tools."""

import inspect
import sys
import traceback
from collections.abc import Callable
from functools import partial, update_wrapper
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints, overload

from pydantic import BaseModel, Field, JsonValue, ValidationError, create_model
from pydantic_core import to_jsonable_python

from planlearn.concurrency import abandonable
from planlearn.config.outside import TOOL_SECONDS
from planlearn.errors import UsageError
from planlearn.toolbox.own import OwnTool, ToolError, UnreachableError

P = ParamSpec("P")
T = TypeVar("T")


class FunctionTool(Generic[P, T]):
    """A function that runs can call. Your own code calls it as before."""

    def __init__(self, function: Callable[P, T], read_only: bool, timeout_seconds: float) -> None:
        update_wrapper(self, function)
        self._function: Callable[..., T] = function
        self._arguments = _arguments_of(function)
        if not (description := inspect.getdoc(function)):
            raise TypeError(f"{function.__name__} needs a docstring: the planner goes by it")
        schema = self._arguments.model_json_schema()
        self.own = OwnTool(
            function.__name__, description, schema, read_only, timeout_seconds, self._call
        )

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._function(*args, **kwargs)

    async def _call(self, arguments: dict[str, Any]) -> JsonValue:
        try:
            given = self._arguments.model_validate(arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            raise ToolError(f"does not take that {problem['loc'][0]}: {problem['msg']}") from None
        fields = self._arguments.model_fields
        named = {str(fields[name].alias): getattr(given, name) for name in given.model_fields_set}
        try:
            result: Any = await abandonable(partial(self._function, **named))
            result = await result if inspect.isawaitable(result) else result
            plain: JsonValue = to_jsonable_python(result, fallback=str)
        except (ConnectionError, TimeoutError) as error:
            raise UnreachableError(_raised(error)) from None
        except (Exception, SystemExit) as error:
            raise ToolError(_raised(error)) from None
        return plain


@overload
def tool(function: Callable[P, T], /) -> FunctionTool[P, T]: ...
@overload
def tool(
    *, read_only: bool = False, timeout_seconds: float = TOOL_SECONDS
) -> Callable[[Callable[P, T]], FunctionTool[P, T]]: ...
def tool(
    function: Any = None, /, *, read_only: bool = False, timeout_seconds: float = TOOL_SECONDS
) -> Any:
    """Make a tool of a typed function, plain or async. Its docstring tells the planner what for.

    Unless it is `read_only`, it counts as changing things, and each call waits for approval.
    """
    make = partial(FunctionTool, read_only=read_only, timeout_seconds=timeout_seconds)
    return make(function) if function else make


def load(place: str, home: Path) -> FunctionTool[..., Any]:
    """`place` is "module:function", or "FILE.py:function" with FILE relative to the home."""
    module, _, name = place.rpartition(":")
    if not module:
        raise UsageError(f"The tool '{place}' must be written module:function or FILE.py:function.")
    try:
        is_file = module.endswith(".py")
        imported = _run(home / Path(module).expanduser()) if is_file else import_module(module)
    except (ImportError, FileNotFoundError, SyntaxError, TypeError) as error:
        raise UsageError(f"Cannot load the tool '{place}': {error}.") from None
    except Exception as error:
        raise UsageError(f"Cannot load the tool '{place}': it {_raised(error)}.") from None
    if not isinstance(found := getattr(imported, name, None), FunctionTool):
        raise UsageError(f"{module} has no function '{name}' that is marked with @tool.")
    return found


def _run(path: Path) -> ModuleType:
    name = f"planlearn_tools:{path}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec and spec.loader  # Any file that ends in .py has them.
        # Dataclasses and Pydantic look the module up while it runs.
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _arguments_of(function: Callable[..., object]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        by_name = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if name not in hints or not by_name:
            raise TypeError(f"{function.__name__}: '{name}' must be a typed, named parameter")
        default = ... if parameter.default is parameter.empty else parameter.default
        # By alias, since a parameter may share its name with one of Pydantic's methods.
        fields[f"field_{name}"] = (hints[name], Field(default, alias=name))
    return create_model(function.__name__, **fields)


def _raised(error: BaseException) -> str:
    """Not its message, in which HTTP clients and database drivers quote keys."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
