"""Read and write the guide's extensions on a proposal. Reading tolerates any JSON."""

from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir import lookup
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import bundled


@dataclass(frozen=True)
class Metadata:
    """What a proposal says about itself. Its author wrote all of it, so it gates nothing."""

    summary: str = ""
    reason: str = ""
    evidence: tuple[str, ...] = ()
    author: str = ""
    replaces: tuple[str, ...] = ()


def read_metadata(bundle: Resource) -> Metadata:
    """The extensions on `Bundle.meta`."""
    meta = bundle.get("meta")
    return Metadata(
        summary=text_of(meta, "proposal-summary"),
        reason=text_of(meta, "proposal-reason"),
        evidence=_values(meta, "proposal-evidence", "valueUri"),
        author=next(iter(_values(meta, "proposal-author", "valueUri")), ""),
        replaces=_values(meta, "proposal-replaces", "valueUri"),
    )


def extensions(holder: Any, name: str) -> list[Resource]:
    """An element's uses of one of the guide's extensions."""
    return lookup.extensions(holder, bundled().url(name))


def text_of(holder: Any, name: str) -> str:
    """The text of one of the guide's string extensions, or "" if it is absent."""
    return next(iter(_values(holder, name, "valueString")), "")


def extension(name: str, **value: Any) -> Resource:
    """One of the guide's extensions: `extension("entry-group", valueString="lab")`."""
    return {"url": bundled().url(name), **value}


def with_text(holder: Resource, name: str, text: str) -> Resource:
    """A shallow copy of an element in which a string extension says `text`."""
    written = extension(name, valueString=text)
    others = [
        item for item in lookup.objects(holder, "extension") if item.get("url") != written["url"]
    ]
    return {**holder, "extension": [written, *others]}


def _values(holder: Any, name: str, key: str) -> tuple[str, ...]:
    values = (item.get(key) for item in extensions(holder, name))
    return tuple(value for value in values if isinstance(value, str))
