"""What a program may import: the public API, and what the manual of 0.1 showed."""

import ast
import inspect
import pickle
import re
from importlib import import_module
from types import SimpleNamespace

import pytest

from fhir_proposals import (
    CannotRun,
    Checker,
    Error,
    FhirClient,
    Issue,
    from_xml,
    loads,
    to_xml,
    validate,
)
from fhir_proposals._exports import FACADES
from fhir_proposals.fhir import Validator, core, evaluate
from fhir_proposals.publish.site.api import public_api
from fhir_proposals.review import ReviewError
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


def public_members():
    found = {
        name: getattr(import_module(m), name) for m in PUBLIC for name in dir(import_module(m))
    }
    for name, member in found.items():
        yield name, member
        methods = inspect.getmembers(member, inspect.isroutine) if inspect.isclass(member) else ()
        yield from ((f"{name}.{key}", method) for key, method in methods if key[0] != "_")


def takes_definitions(member):
    try:
        return "definitions" in inspect.signature(member).parameters
    except (TypeError, ValueError):
        return False


# The library makes a Draft, and hands it to a program.
TAKERS = {n: m for n, m in public_members() if takes_definitions(m) and n != "Draft"}
PATIENT = {"resourceType": "Patient"}


@pytest.mark.parametrize("name", TAKERS)
def test_whatever_takes_definitions_opens_a_path_and_refuses_another_type(name, tmp_path):
    parameters = inspect.signature(TAKERS[name]).parameters.values()
    required = [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    stand_ins = {"text": "id", "client": FhirClient("https://clinic.test/fhir")}
    arguments = [stand_ins.get(p.name, PATIENT) for p in required if p.kind < p.KEYWORD_ONLY]
    keywords = {p.name: PATIENT for p in required if p.kind is p.KEYWORD_ONLY}
    with pytest.raises(CannotRun, match=r"Cannot read .*absent\.json"):
        TAKERS[name](*arguments, **keywords, definitions=tmp_path / "absent.json")
    with pytest.raises(TypeError, match="`definitions` is"):
        TAKERS[name](*arguments, **keywords, definitions=PATIENT)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: core().extended(PATIENT), "a list of resources"),
        (lambda: core().extended("profiles"), "a list of resources"),
        (lambda: core().extended([ROOT]), "a dict"),
        (lambda: Checker().check_text(PATIENT), "text or bytes"),
        (lambda: Checker().check_text(ROOT), "text or bytes"),
        (lambda: from_xml(PATIENT), "text or bytes"),
        (lambda: loads(PATIENT), "text or bytes"),
        (lambda: validate(PATIENT, [ROOT]), "`profiles`"),
        (lambda: validate(PATIENT, PATIENT), "`profiles`"),
        (lambda: Validator().validate(PATIENT, [PATIENT]), "`profiles`"),
        (lambda: evaluate(PATIENT, "id"), "An expression is text"),
        (lambda: to_xml("{}"), "a dict"),
        (lambda: FhirClient(None), "`base_url`"),
    ],
)
def test_a_wrong_type_is_told_what_is_wanted(call, words):
    with pytest.raises(TypeError, match=words):
        call()


def kinds_of(error):
    return [error, *(kind for child in error.__subclasses__() for kind in kinds_of(child))]


def test_every_error_survives_pickling():
    list(public_members())
    stand_ins = {"issues": [Issue("error", "rule", "Wrong.")], "entries": [1], "status": 400}
    stand_ins["task"] = SimpleNamespace(reference="Task/1", state=SimpleNamespace(words="done"))
    for kind in set(kinds_of(Error)) - {ReviewError}:  # That is only a base.
        own = inspect.isfunction(kind.__init__)
        parameters = inspect.signature(kind).parameters.values() if own else ()
        error = kind(*(stand_ins.get(p.name, "a") for p in parameters if p.default is p.empty))
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (kind, str(error), vars(error))
