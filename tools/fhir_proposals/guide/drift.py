"""Read `guarded.yaml`, and check each of its names against R4."""

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.guide.guarded import Guarded, Vouching
from fhir_proposals.guide.source import Source


def read_guarded(source: Source, base: Definitions) -> Guarded:
    """The guarded elements."""
    fields = source.fields("every-type by-type self-qualifying vouching commentary")
    by_type = {
        key.choice(base.resource_types, "resource"): tuple(
            name.choice(base.known_type(key.text()).children, "element") for name in value.items()
        )
        for key, value in fields["by-type"].pairs()
    }
    return Guarded(
        _texts(fields["every-type"]),
        by_type,
        _texts(fields["self-qualifying"]),
        tuple(_vouching(item, base) for item in fields["vouching"].items()),
        _texts(fields["commentary"]),
    )


def _vouching(source: Source, base: Definitions) -> Vouching:
    fields = source.fields("element", "type values")
    resource_type = ""
    if "type" in fields:
        resource_type = fields["type"].choice(base.resource_types, "resource")
        fields["element"].choice(base.known_type(resource_type).children, "element")
    values = _texts(fields["values"]) if "values" in fields else ()
    return Vouching(fields["element"].text(), resource_type, values)


def _texts(source: Source) -> tuple[str, ...]:
    return tuple(item.text() for item in source.items())
