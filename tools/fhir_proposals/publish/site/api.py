"""The public API for its reference page, read from the source so that nothing is imported."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fhir_proposals._exports import FACADES, exports_in

_SOURCE = Path(__file__).parents[3]
_LINE_LENGTH = 88


class Documented(NamedTuple):
    """A module, or a name in one."""

    name: str
    signature: str
    text: str
    members: tuple["Documented", ...] = ()


def public_api() -> list[Documented]:
    """The top level and each facade. A name that two export is described under the first."""
    modules, seen = [], set[tuple[str, str]]()
    for package in ("fhir_proposals", *(f"fhir_proposals.{name}" for name in FACADES)):
        source = _file(package).read_text("utf-8")
        exported = [pair for pair in sorted(exports_in(source).items()) if pair not in seen]
        seen.update(exported)
        members = tuple(_defined(module, name) for name, module in exported)
        modules.append(Documented(package, "", ast.get_docstring(_tree(package)) or "", members))
    return modules


def _file(module: str) -> Path:
    path = _SOURCE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(_file(module).read_bytes())


def _defined(module: str, name: str) -> Documented:
    """Follow imports to where a name is defined."""
    if found := next(_members(_tree(module).body, only=name), None):
        return found
    imports = (node for node in ast.walk(_tree(module)) if isinstance(node, ast.ImportFrom))
    return _defined(next(str(i.module) for i in imports if name in [a.name for a in i.names]), name)


def _members(body: list[ast.stmt], only: str = "") -> Iterator[Documented]:
    """The public functions, classes and values that some statements define."""
    for node, following in zip(body, [*body[1:], None], strict=True):
        name = _name(node)
        if name != only if only else not name or name.startswith("_"):
            continue
        if isinstance(node, ast.FunctionDef):
            yield Documented(name, _signature(name, node), ast.get_docstring(node) or "")
        elif isinstance(node, ast.ClassDef):
            made = (_signature(name, n) for n in node.body if _name(n) == "__init__")
            bases = f"({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
            signature = "\n".join([f"class {name}{bases}", *made])
            members = tuple(_members(node.body))
            yield Documented(name, signature, ast.get_docstring(node) or "", members)
        else:
            kind = f": {ast.unparse(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
            below = ast.get_docstring(ast.Module([following], [])) if following else None
            yield Documented(name, name + kind.removesuffix(": TypeAlias"), below or "")


def _name(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
            return name
    return ""


def _signature(name: str, function: ast.stmt) -> str:
    assert isinstance(function, ast.FunctionDef)
    returns = ast.unparse(function.returns) if function.returns else "None"
    if any(ast.unparse(each).endswith("property") for each in function.decorator_list):
        return f"{name}: {returns}"
    arguments = copy(function.args)
    arguments.args = [each for each in arguments.args if each.arg not in ("self", "cls")]
    listed, result = ast.unparse(arguments), "" if returns == "None" else f" -> {returns}"
    listed = re.sub(r"(?<=[\w\]])=", " = ", listed)
    if len(name + listed + result) > _LINE_LENGTH:
        # A comma starts a parameter only if a name with its type, or a star, follows.
        listed = "\n    " + re.sub(r", (?=\*|\w+:)", ",\n    ", listed) + ",\n"
    return f"{name}({listed}){result}"
