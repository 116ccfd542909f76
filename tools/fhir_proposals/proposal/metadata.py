"""Read and write the guide's extensions on a proposal. Reading tolerates any JSON."""

from dataclasses import dataclass
from typing import Any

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


def objects(holder: Any, key: str) -> list[Resource]:
    """The objects in the list `holder[key]`, or none if the JSON has another shape."""
    items = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def extensions(holder: Any, name: str) -> list[Resource]:
    """An element's uses of one of the guide's extensions."""
    url = bundled().url(name)
    return [item for item in objects(holder, "extension") if item.get("url") == url]


def text_of(holder: Any, name: str) -> str:
    """The text of one of the guide's string extensions, or "" if it is absent."""
    return next(iter(_values(holder, name, "valueString")), "")


def extension(name: str, **value: Any) -> Resource:
    """One of the guide's extensions: `extension("entry-group", valueString="lab")`."""
    return {"url": bundled().url(name), **value}


def with_text(holder: Resource, name: str, text: str) -> Resource:
    """A shallow copy of an element in which a string extension says `text`."""
    written = extension(name, valueString=text)
    others = [item for item in objects(holder, "extension") if item.get("url") != written["url"]]
    return {**holder, "extension": [written, *others]}


def _values(holder: Any, name: str, key: str) -> tuple[str, ...]:
    values = (item.get(key) for item in extensions(holder, name))
    return tuple(value for value in values if isinstance(value, str))
