"""The manifest, which says how to call each of a server's write tools."""

import re
from typing import Any, NamedTuple

from fhir_proposals.fhir.documents import Source, display_name, read_bytes
from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import Number, loads

_TEXTS = ("name", "creates", "patientReferencePath", "nonceField")


class ListedTool(NamedTuple):
    """One entry of `writeTools`."""

    name: str
    creates: str
    patient_path: str
    template: dict[str, Any]

    def arguments(self, patient_id: str, nonce: int) -> dict[str, Any]:
        """The template, filled in. A whole `$NONCE` is a number, and one in a string is text."""
        whole = {"$PATIENT_ID": patient_id, "$NONCE": nonce}
        return {
            name: whole.get(value, value.replace("$NONCE", str(nonce)))
            if isinstance(value, str)
            else value
            for name, value in self.template.items()
        }

    def mark(self, nonce: int) -> str:
        """The argument by which the resource of one call is known."""
        text = next(v for v in self.template.values() if isinstance(v, str) and "$NONCE" in v)
        return text.replace("$NONCE", str(nonce)).strip()


def load_manifest(path: Source) -> tuple[ListedTool, ...]:
    """Read a manifest. Raises `CannotRun`."""
    name = display_name(path)
    try:
        manifest = loads(read_bytes(path))
    except ParseError as error:
        raise CannotRun(f"{name}: {error}") from None
    tools = manifest.get("writeTools") if isinstance(manifest, dict) else None
    if not isinstance(tools, list) or not tools:
        raise CannotRun(f'{name}: a manifest lists at least one tool in "writeTools".')
    if manifest.get("parseResult", "default") != "default":
        raise CannotRun(f'{name}: "parseResult" can only be "default".')
    return tuple(_tool(tool, f"{name}: writeTools[{index}]") for index, tool in enumerate(tools))


def _tool(tool: Any, place: str) -> ListedTool:
    for key in _TEXTS:
        if not isinstance(tool, dict) or not isinstance(tool.get(key), str) or not tool[key]:
            raise CannotRun(f'{place} needs "{key}", as a string.')
    if not re.fullmatch("[A-Z][A-Za-z]+", tool["creates"]):
        raise CannotRun(f'{place}: "creates" is a resource type, such as Observation.')
    template = tool.get("arguments")
    if not isinstance(template, dict) or not all(
        isinstance(value, str | int | Number) for value in template.values()
    ):
        raise CannotRun(f'{place} needs "arguments": an object of strings, numbers and booleans.')
    if "$NONCE" not in str(template.get(tool["nonceField"])):
        raise CannotRun(f'{place}: "nonceField" must name an argument that holds $NONCE.')
    return ListedTool(tool["name"], tool["creates"], tool["patientReferencePath"], template)
