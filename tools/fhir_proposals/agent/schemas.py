"""Tool schemas in a plain subset of JSON Schema.

Some hosts drop or refuse `$ref`, `oneOf`, `const` and the type `null`, which pydantic writes.
"""

from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


def input_schema(arguments: type[BaseModel]) -> Schema:
    """The schema of a tool's arguments, which must not be recursive."""
    schema = arguments.model_json_schema()
    return _plain(schema, schema.pop("$defs", {}))


def _plain(schema: Schema, named: dict[str, Schema]) -> Schema:
    plain: Schema = {}
    for key, value in schema.items():
        match key:
            case "title" | "discriminator":
                pass
            case "default" if value is None:
                pass
            case "$ref":
                plain |= _plain(named[value.rpartition("/")[2]], named)
            case "const":
                plain["enum"] = [value]
            case "items":
                plain[key] = _plain(value, named)
            case "properties":
                plain[key] = {name: _plain(member, named) for name, member in value.items()}
            case "anyOf" | "oneOf":
                choices = [_plain(each, named) for each in value if each != {"type": "null"}]
                plain |= {"anyOf": choices} if choices[1:] else choices[0]
            case _:
                plain[key] = value
    return plain
