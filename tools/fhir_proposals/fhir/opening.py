"""Turn the `definitions` argument of a public function into `Definitions`."""

from collections.abc import Sequence
from os import PathLike
from typing import TypeAlias

from fhir_proposals.fhir.definitions import Definitions, core
from fhir_proposals.fhir.documents import Source

Packages: TypeAlias = Definitions | Source | Sequence[Source] | None
"""Definitions, or what `--ig` takes: the paths or names of packages, folders and files."""


def open_definitions(definitions: Packages, onto: Definitions | None = None) -> Definitions:
    """`Definitions` as they are, or packages loaded on top of `onto` or R4. Raises `CannotRun`."""
    if isinstance(definitions, Definitions):
        return definitions
    if definitions is None:
        return onto or core()
    sources = [definitions] if isinstance(definitions, str | PathLike) else definitions
    if not isinstance(sources, Sequence) or not all(isinstance(s, str | PathLike) for s in sources):
        raise TypeError("`definitions` is a `Definitions`, a package's path, or a list of paths.")
    if not sources:
        return onto or core()
    # Imported here, since a command without `--ig` should not pay for reading archives.
    from fhir_proposals.fhir.packages import load

    return load(sources, onto or core())
