"""Order and match the version numbers of definitions and of packages."""

import re
from collections.abc import Iterable
from functools import lru_cache

_PRERELEASE = re.compile(r"(\d+(?:\.\d+)+)-(.+)")
_RUNS = re.compile(r"([0-9]{1,50})|([^0-9.]+)")
_WILDCARDS = ("x", "X", "*")

_Natural = list[tuple[int, str]]


@lru_cache(maxsize=512)
def version_order(version: str) -> tuple[_Natural, bool, _Natural, str]:
    """A key for sorting: none at all, then `1.9.0`, `1.10.0-ballot`, `1.10.0`. Dates sort too."""
    labelled = _PRERELEASE.fullmatch(version)
    release, label = labelled.groups() if labelled else (version, "")
    return _natural(release), not label, _natural(label), version


def _natural(text: str) -> _Natural:
    return [(int(digits), "") if digits else (-1, word) for digits, word in _RUNS.findall(text)]


def version_fits(version: str, wanted: str) -> bool:
    """Whether a version is the one that is wanted, or is among `1.2`, `1.2.x` or `*`."""
    parts, pattern = version.split("."), wanted.split(".")
    return len(pattern) <= len(parts) and all(
        step == part or step in _WILDCARDS for step, part in zip(pattern, parts, strict=False)
    )


def best_version(versions: Iterable[str], wanted: str) -> str | None:
    """The wanted version itself, or else the highest that fits, preferring a release."""
    return max(
        (version for version in versions if version_fits(version, wanted)),
        key=lambda v: (v == wanted, not _PRERELEASE.fullmatch(v), version_order(v)),
        default=None,
    )
