"""Let a package export names without loading them, so that a command pays only for what it uses.

The package imports its names under `if TYPE_CHECKING`, as `from module import name as name`. Type
checkers, the reference page and `lazy_exports` all read that one list.
"""

import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

FACADES = ("fhir", "proposal", "store", "review", "agent", "host", "conformance")
"""The packages that are public, beside the top level."""

_EXPORT = re.compile(r"^    from (\S+) import [(\s]*(\w+) as \2\b", re.MULTILINE)


def exports_in(source: str) -> dict[str, str]:
    """The module that each name in a package's source comes from."""
    return {name: module for module, name in _EXPORT.findall(source)}


def lazy_exports(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`."""
    namespace = vars(sys.modules[package])

    @cache
    def homes() -> dict[str, str]:
        return exports_in(Path(namespace["__file__"]).read_text("utf-8"))

    def get(name: str) -> Any:
        if name == "__all__":
            return list(homes())
        if name not in homes():
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return namespace.setdefault(name, getattr(import_module(homes()[name]), name))

    return get, lambda: list(homes())
