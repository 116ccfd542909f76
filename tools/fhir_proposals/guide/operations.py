"""`operations.yaml`: the OperationDefinitions of a Review host."""

import re
from collections.abc import Collection

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.elements import Names, binding, cardinality
from fhir_proposals.guide.model import CORE_LEVEL, HostOperation
from fhir_proposals.guide.source import Source

_CALL = re.compile(r"(?P<type>\w+)(?P<instance>/\[id\])?/\$(?P<code>[a-z-]+)")


def read_operations(
    source: Source, names: Names, levels: Collection[str]
) -> tuple[dict[str, HostOperation], list[Resource]]:
    """The operations by id, and the definition of each."""
    operations = {}
    definitions: dict[str, Resource] = {}
    for key, value in source.pairs():
        fields = value.fields("title description call writes out", "in level returns out-also")
        operations[key.id()] = operation = _operation(key.id(), fields, names, levels)
        parameters = _parameters(fields["in"], "in", names) if "in" in fields else []
        if "out-also" in fields:
            shared = definitions[fields["out-also"].choice(definitions, "earlier operation")]
            parameters += (each for each in shared["parameter"] if each["use"] == "out")
        parameters += _parameters(fields["out"], "out", names)
        definitions[key.id()] = _definition(operation, fields, names) | {"parameter": parameters}
    return operations, list(definitions.values())


def _operation(
    operation_id: str, fields: dict[str, Source], names: Names, levels: Collection[str]
) -> HostOperation:
    call = _CALL.fullmatch(fields["call"].text())
    if not call:
        fields["call"].fail("A call is Type/$name or Type/[id]/$name.")
    return HostOperation(
        operation_id,
        call["code"],
        fields["call"].known(call["type"], names.base.resource_types, "resource"),
        on_instance=bool(call["instance"]),
        writes=fields["writes"].boolean(),
        level=fields["level"].choice(levels, "level") if "level" in fields else CORE_LEVEL,
    )


def _definition(operation: HostOperation, fields: dict[str, Source], names: Names) -> Resource:
    title, description = fields["title"].text(), fields["description"].text()
    definition = {
        **names.about.header("OperationDefinition", operation.id, title, description, "Operation"),
        "kind": "operation",
        "affectsState": operation.writes,
        "code": operation.code,
        "resource": [operation.resource_type],
        "system": False,
        "type": not operation.on_instance,
        "instance": operation.on_instance,
    }
    if "returns" in fields:
        profile = fields["returns"].choice(names.profiles, "profile")
        # As `outputProfile`, HL7's validator would want a slice for each parameter.
        url = names.about.url("StructureDefinition", profile)
        definition["comment"] = f"The answer conforms to [{profile}]({url})."
    return definition


def _parameters(source: Source, use: str, names: Names) -> list[Resource]:
    parameters = []
    for name, value in source.pairs():
        fields = value.fields("card text", "type binding parts")
        if ("type" in fields) == ("parts" in fields):
            value.fail("A parameter has either a 'type' or 'parts'.")
        low, high = cardinality(fields["card"])
        parameter: Resource = {"name": name.id(), "use": use, "min": low, "max": high}
        parameter["documentation"] = fields["text"].text()
        if "parts" in fields:
            parameter["part"] = _parameters(fields["parts"], use, names)
        else:
            parameter["type"] = fields["type"].text()
            if not names.base.type(parameter["type"]):
                fields["type"].fail(f"R4 has no type '{parameter['type']}'.")
        if "binding" in fields:
            parameter["binding"] = binding(fields, names)
        parameters.append(parameter)
    return parameters
