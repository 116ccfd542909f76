"""Extensions that carry an element of another FHIR release. No package defines them."""

from collections.abc import Mapping

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, text
from fhir_proposals.fhir.validation.nodes import Node, each
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import listed, quoted

CROSS_VERSION = r"http://hl7\.org/fhir/([0-9]\.[0-9])/StructureDefinition/extension-(.+)"


def check_carried(run: Run, node: Node, version: str, path: str) -> None:
    """Check an extension against the element of another release that its URL names."""
    elements = run.definitions.elements_in_version(version)
    path = path.replace("%5Bx%5D", "[x]")
    about = _about(elements, path)
    if about is None:
        message = f"FHIR {version} has no element {quoted(path)} for this extension to carry."
        run.report("extension-unknown", node, message, run.suggest(path, elements, cutoff=0.9))
    elif "types" not in about and "elements" not in about:
        message = f"{path} of FHIR {version} needs no extension in R4."
        run.report("extension-unknown", node, message, "Use R4's own element.")
    elif (is_modifier := "modifier" in about) != (node.key == "modifierExtension"):
        message = f"In FHIR {version}, {path} is {'' if is_modifier else 'not '}a modifier."
        hint = f"Move it to {'modifierExtension' if is_modifier else 'extension'}."
        run.report("extension-modifier", node, message, hint)
    else:
        _check_content(run, node, version, path, about)


def _about(elements: Mapping[str, Resource], path: str) -> Resource | None:
    return elements.get(path, elements.get(path + "[x]"))


def _check_content(run: Run, node: Node, version: str, path: str, about: Resource) -> None:
    types, actual = about.get("types", ()), choice(node.value, "value")[0].lower()
    if "elements" in about and actual:
        message = f"In FHIR {version}, {path} has parts, so this holds extensions and no value."
        run.report("type", node, message)
    elif "elements" in about:
        _check_parts(run, node, version, path)
    elif not types or not all(map(run.definitions.type, types)):
        run.report("unchecked", node, f"The content of {path} from FHIR {version} was not checked.")
    elif actual not in map(str.lower, types):
        run.report("type", node, f"In FHIR {version}, {path} is {listed(types)}.")


def _check_parts(run: Run, node: Node, version: str, path: str) -> None:
    for part in each(node, "extension"):
        name = text(part.value, "url")
        about = _about(run.definitions.elements_in_version(version), f"{path}.{name}")
        if about is not None:
            _check_content(run, part, version, f"{path}.{name}", about)
        elif name and ":" not in name:
            message = f"In FHIR {version}, {path} has no part {quoted(name)}."
            run.report("extension-unknown", part, message)
