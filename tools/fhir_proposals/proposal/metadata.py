"""Read and write the guide's extensions on a proposal. Reading tolerates any JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir import lookup
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.digest import digest

HOW_TO_PROPOSE = (
    "`fhir-proposals propose` makes a proposal from a resource, a patch, an ordinary transaction or"
    " a CDS Hooks card."
)


@dataclass(frozen=True)
class Metadata:
    """What a proposal says about itself. Its author wrote all of it, so it gates nothing."""

    summary: str = ""
    reason: str = ""
    evidence: tuple[str, ...] = ()
    author: str = ""
    replaces: tuple[str, ...] = ()


def read_metadata(bundle: Resource, guide: Guide) -> Metadata:
    """The extensions on `Bundle.meta`."""
    meta = bundle.get("meta")
    return Metadata(
        summary=text_of(meta, "proposal-summary", guide),
        reason=text_of(meta, "proposal-reason", guide),
        evidence=_values(meta, "proposal-evidence", "valueUri", guide),
        author=next(iter(_values(meta, "proposal-author", "valueUri", guide)), ""),
        replaces=_values(meta, "proposal-replaces", "valueUri", guide),
    )


def extensions(holder: Any, name: str, guide: Guide) -> list[Resource]:
    """An element's uses of one of the guide's extensions."""
    return lookup.extensions(holder, guide.url(name))


def text_of(holder: Any, name: str, guide: Guide) -> str:
    """The text of one of the guide's string extensions, or "" if it is absent."""
    return next(iter(_values(holder, name, "valueString", guide)), "")


def extension(name: str, guide: Guide, **value: Any) -> Resource:
    """One of the guide's extensions: `extension("entry-group", guide, valueString="lab")`."""
    return {"url": guide.url(name), **value}


def with_text(holder: Resource, name: str, text: str, guide: Guide) -> Resource:
    """A shallow copy of an element in which a string extension says `text`."""
    written = extension(name, guide, valueString=text)
    return {**holder, "extension": [written, *other_extensions(holder, [name], guide)]}


def other_extensions(holder: Any, names: Iterable[str], guide: Guide) -> list[Resource]:
    """An element's extensions, apart from these of the guide's."""
    urls = [guide.url(name) for name in names]
    return [item for item in lookup.objects(holder, "extension") if item.get("url") not in urls]


def _values(holder: Any, name: str, key: str, guide: Guide) -> tuple[str, ...]:
    values = (item.get(key) for item in extensions(holder, name, guide))
    return tuple(value for value in values if isinstance(value, str))


def is_same_submission(one: Resource, other: Resource, guide: Guide) -> bool:
    """Whether two proposals differ only in what each host writes in its own way on submission."""
    generated = ("proposal-summary", "proposal-author", "entry-intent")

    def as_sent(holder: Resource) -> Resource:
        return {**holder, "extension": other_extensions(holder, generated, guide)}

    def digest_as_sent(bundle: Resource) -> str:
        entries = [as_sent(entry) for entry in lookup.objects(bundle, "entry")]
        return digest({**bundle, "meta": as_sent(lookup.member(bundle, "meta")), "entry": entries})

    return digest_as_sent(one) == digest_as_sent(other)
