"""The guide as a SUSHI project, which HL7's IG Publisher builds."""

import shutil
from pathlib import Path
from typing import Any

import yaml

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide, home
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.publish.archives import write_files
from fhir_proposals.publish.fsh.items import to_fsh
from fhir_proposals.publish.fsh.pages import menu, page_files, page_titles
from fhir_proposals.publish.includes import example_stem, stem

COMMAND = "python -m fhir_proposals.publish.fsh"
GENERATED_FOLDERS = ("input/fsh", "input/images", "input/pagecontent")

_NOTICE = f"Generated from ig/ and examples/ by `{COMMAND}`. Do not edit."
_FOLDERS = {
    "CodeSystem": "codes",
    "ValueSet": "codes",
    "CapabilityStatement": "actors",
    "OperationDefinition": "operations",
}


def project_files(guide: Guide) -> dict[str, str]:
    """The text of each file by its path."""
    root = home.root()
    *artifacts, contents = guide.resources
    sources = {f"{_folder(r)}/{stem(r)}": r for r in artifacts}
    examples = read_examples(guide, root)
    for example in guide.examples:
        if not example.breaks:
            sources[f"examples/{example_stem(example)}"] = examples[example.path]
    config = yaml.safe_dump(_config(guide, contents), sort_keys=False, allow_unicode=True)
    return {
        "sushi-config.yaml": f"# {_NOTICE}\n{config}",
        "ig.ini": (
            f"[IG]\n# {_NOTICE}\n"
            f"ig = fsh-generated/resources/ImplementationGuide-{guide.package_id}.json\n"
            "template = fhir2.base.template#0.1.0\n"
        ),
        **{
            f"input/fsh/{name}.fsh": f"// {_NOTICE}\n\n{to_fsh(resource, guide.definitions)}"
            for name, resource in sources.items()
        },
        **{
            f"input/{path}": f"<!-- {_NOTICE} -->\n\n{text}"
            for path, text in page_files(guide, root, examples).items()
        },
    }


def write_project(guide: Guide, destination: Path) -> None:
    """Write the project, replacing each of `GENERATED_FOLDERS` whole."""
    files = project_files(guide)
    for folder in GENERATED_FOLDERS:
        shutil.rmtree(destination / folder, ignore_errors=True)
    write_files(destination, {name: text.encode() for name, text in files.items()})


def _folder(artifact: Resource) -> str:
    if artifact["resourceType"] == "StructureDefinition":
        return "extensions" if artifact["type"] == "Extension" else "profiles"
    return _FOLDERS[artifact["resourceType"]]


def _config(guide: Guide, contents: Resource) -> dict[str, Any]:
    """`contents` is the ImplementationGuide resource, which SUSHI makes from this."""
    shared = ("id", "name", "title", "description", "status", "experimental", "date", "version")
    return {
        "canonical": guide.canonical,
        **{key: contents[key] for key in shared},
        "fhirVersion": guide.fhir_version,
        "license": guide.license,
        "publisher": {"name": guide.publisher},
        "copyrightYear": f"{guide.date[:4]}+",
        "releaseLabel": "ci-build",
        # An entry's resource has no id unless the example gives it one.
        "instanceOptions": {"setId": "standalone-only"},
        "pages": {f"{name}.md": {"title": title} for name, title in page_titles(guide).items()},
        "menu": menu(guide),
        "resources": {
            listing["reference"]["reference"]: {
                key: value for key, value in listing.items() if key != "reference"
            }
            for listing in contents["definition"]["resource"]
        },
    }
