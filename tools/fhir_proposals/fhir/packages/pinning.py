"""Keep each package on the versions that it was built with.

Where two versions of a definition are loaded, a bare URL would mean the later one, even inside a
package that depends on the earlier. So such a URL is given its version when it is read.
"""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from fhir_proposals.fhir.definitions.loaded import LoadedDefinition
from fhir_proposals.fhir.definitions.numbering import version_order
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.packages.contents import OpenPackage

_CANONICALS = ("baseDefinition", "profile", "targetProfile", "valueSet")
# HL7's terminology and extensions grow with each edition, and data follows the latest.
_ALWAYS_LATEST = (
    "http://terminology.hl7.org/",
    *(f"http://hl7.org/fhir/{kind}/" for kind in ("StructureDefinition", "ValueSet")),
)


def pinned_definitions(
    closures: Mapping[OpenPackage, list[OpenPackage]],
) -> dict[OpenPackage, list[LoadedDefinition]]:
    """Each package's definitions. `closures` has each package's dependencies, and then itself."""
    counts = Counter(each.url for package in closures for each in package.definitions)
    shared = {url for url, n in counts.items() if n > 1 and not url.startswith(_ALWAYS_LATEST)}
    contested: dict[str, list[tuple[OpenPackage, str]]] = {}
    for package in closures if shared else ():
        for each in package.definitions:
            if each.url in shared:
                contested.setdefault(each.url, []).append((package, each.version))
    found = {}
    for package, closure in closures.items():
        pins = {}
        for url, held in contested.items():
            near = [v for p, v in held if p is package] or [v for p, v in held if p in closure]
            version = max(near, key=version_order, default="")
            if version and version != max((v for _, v in held), key=version_order):
                pins[url] = version
        found[package] = [
            LoadedDefinition(each.about, partial(_read_pinned, each, pins)) if pins else each
            for each in package.definitions
        ]
    return found


def _read_pinned(definition: LoadedDefinition, pins: Mapping[str, str], _: Resource) -> Resource:
    pinned: Resource = _pinned(definition.read(), "", pins)
    return pinned


def _pinned(value: Any, key: str, pins: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        return f"{value}|{pins[value]}" if key in _CANONICALS and value in pins else value
    if isinstance(value, list):
        return [_pinned(item, key, pins) for item in value]
    # A fixed value or a pattern is data to be matched, and no reference.
    if not isinstance(value, dict) or key.startswith(("fixed", "pattern")):
        return value
    copy = {name: _pinned(item, name, pins) for name, item in value.items()}
    if key in ("include", "exclude") and (version := pins.get(str(value.get("system")))):
        copy.setdefault("version", version)
    return copy
