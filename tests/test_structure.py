"""Rules about the source tree that no one file shows."""

import ast
import graphlib
import re
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions

import pytest

from fhir_proposals.fhir import errors
from tests.conftest import ROOT

SOURCE = ROOT / "tools"


def module_name(file):
    return ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


@pytest.fixture(scope="module")
def nodes():
    """Each import and class with its module, those in functions and under TYPE_CHECKING too."""
    wanted = ast.Import | ast.ImportFrom | ast.ClassDef
    trees = {module_name(file): ast.parse(file.read_bytes()) for file in SOURCE.rglob("*.py")}
    return [
        (m, node) for m in sorted(trees) for node in ast.walk(trees[m]) if isinstance(node, wanted)
    ]


@pytest.fixture(scope="module")
def imports(nodes):
    found, modules = defaultdict(set), set(map(module_name, SOURCE.rglob("*.py")))
    for module, node in nodes:
        if isinstance(node, ast.Import):
            found[module] |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            dotted = (f"{node.module}.{alias.name}" for alias in node.names)
            found[module] |= {name if name in modules else node.module for name in dotted}
    return found


def test_no_files_import_each_other_in_a_circle(imports):
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_the_declared_dependencies_are_the_imported_ones(imports):
    def normal(name):
        return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = map(normal, project["dependencies"] + project["optional-dependencies"]["all"])
    outside = {name.partition(".")[0] for names in imports.values() for name in names}
    outside -= {"fhir_proposals", *sys.stdlib_module_names}
    providers = packages_distributions()
    imported = {normal(providers.get(name, [name])[0]) for name in outside}
    # These are loaded by name: the theme by MkDocs, and each model by the build's second opinion.
    assert imported | {"mkdocs-material", "fhir-resources"} == set(declared)


def test_no_two_public_classes_share_a_name(nodes):
    homes = defaultdict(list)
    for module, node in nodes:
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if modules[1:]} == {}


def test_the_drawing_of_the_exceptions_is_the_real_tree(nodes):
    drawn, above = {}, {}
    for line in errors.__doc__.partition("\nError\n")[2].splitlines():
        depth = len(line) - len(line.lstrip())
        for name in line.strip().partition("  ")[0].replace("*", "").split(", "):
            drawn[name], above[depth] = above.get(depth - 2, "Error"), name
    bases = {
        node.name: [ast.unparse(base) for base in node.bases]
        for _, node in nodes
        if isinstance(node, ast.ClassDef) and node.name[0] != "_" and node.name != "ReviewError"
    }
    real = {name: found[-1] for name, found in bases.items() if {*found} & {"Error", *drawn}}
    assert drawn == real
