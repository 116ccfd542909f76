"""What a program may import: the public API, and what the manual of 0.1 showed."""

import ast
import re
from importlib import import_module

import pytest

from fhir_proposals._exports import FACADES
from fhir_proposals.publish.site.api import public_api
from tests.conftest import ROOT
from tests.test_manual import BLOCK

PUBLIC = ["fhir_proposals", *(f"fhir_proposals.{name}" for name in FACADES)]
PAGES = [ROOT / "README.md", *ROOT.glob("site/manual/*.md"), *ROOT.glob("ig/pages/*.md")]
RELEASED = {
    "": "Builder folder_chart plan read_resource validate validate_files Checker from_xml to_xml "
    "CannotRun Error Refused",
    ".agent.arguments": "Line",
    ".agent.drafts": "Draft change",
    ".agent.opening": "example_chart open_desk",
    ".agent.server": "make_server serve_stdio",
    ".conformance.reference": "answer",
    ".conformance.store": "check_store",
    ".conformance.validator": "check_validator",
    ".fhir.definitions": "core",
    ".fhir.documents": "read_resource",
    ".fhir.fhirpath": "Environment FhirPathUnavailable compile_path evaluate quote",
    ".fhir.jsonio": "clone dumps loads",
    ".fhir.memory": "MemoryStore",
    ".fhir.packages": "read_package",
    ".fhir.patch": "PatchError apply_json_patch apply_patch check_patch diff resolve_patch "
    "to_json_patch",
    ".fhir.validation": "Validator",
    ".proposal.builder": "BuildError",
    ".proposal.chart": "folder_chart memory_chart",
    ".proposal.digest": "digest",
    ".proposal.drift": "classify",
    ".proposal.groups": "select",
    ".proposal.planner": "plan",
    ".proposal.policy": "STARTER load_policy",
    ".proposal.view": "build_view render_text with_summaries",
    ".publish.build": "build",
    ".publish.compare": "compare",
    ".review": "Blocked Host NotAllowed OutcomeUnknown Result Review Reviewer StaleView "
    "UnsafeServer WrongState approve ask_servers assign open_review prepare queue reconcile "
    "reject rejections revise stats submit sweep watch withdraw",
    ".store.client": "FhirClient",
    ".store.errors": "BadResponse Conflict Forbidden Gone NotFound PartlyApplied Rejected "
    "Unauthorized Unavailable UnknownOutcome",
    ".store.sandbox": "Sandbox running",
}


@pytest.mark.parametrize("module", RELEASED)
def test_what_the_first_manual_showed_can_still_be_imported(module):
    found = import_module(f"fhir_proposals{module}")
    assert [name for name in RELEASED[module].split() if not hasattr(found, name)] == []


@pytest.mark.parametrize("module", PUBLIC)
def test_a_public_module_lists_its_names_and_each_loads(module):
    found = import_module(module)
    assert dir(found) == sorted(found.__all__)
    assert [name for name in dir(found) if isinstance(getattr(found, name), type(found))] == []


def test_there_are_at_most_seven_facades_and_each_name_is_explained():
    assert len(FACADES) <= 7
    assert [item.name for module in public_api() for item in module.members if not item.text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_the_docs_use_only_the_public_api(page):
    text = page.read_text("utf-8")
    used = set(re.findall(r"`(fhir_proposals[\w.]*)", text))
    for block in BLOCK.finditer(text):
        code = re.sub(f"(?m)^{block['margin']}", "", block["code"])
        for node in ast.walk(ast.parse(code if block["language"] == "python" else "")):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                used |= {prefix + alias.name for alias in node.names}
    public = {*PUBLIC, *(f"{m}.{name}" for m in PUBLIC for name in dir(import_module(m)))}
    assert {name for name in used if name.startswith("fhir_proposals")} - public == set()
