"""The recipes page, run as it is printed, makes a HAPI server judge proposals by the guide."""

import os
import re
import shutil
import subprocess
import textwrap

import httpx
import pytest

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.examples import read_examples
from tests.conftest import EXAMPLES, ROOT
from tests.interop.harness.servers import hapi_command, started

GUIDE = bundled()
RESOURCES = read_examples(GUIDE)
PAGE = (ROOT / "site/manual/recipes.md").read_text(encoding="utf-8")


def blocks(heading, language):
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def errors(outcome):
    issues = (issue for issue in outcome["issue"] if issue["severity"] in ("error", "fatal"))
    return [issue["diagnostics"] for issue in issues]


def test_the_rest_recipe_accepts_a_sound_proposal_and_names_the_rule_of_a_faulty_one(
    hapi, package, tmp_path
):
    def shell(script):
        environment = {**os.environ, "FHIR_BASE": hapi}
        command = ["bash", "-ec", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=300)

    def verdict(example):
        shutil.copy(EXAMPLES / example, tmp_path / "proposal.json")
        return errors(loads(shell(ask)))

    store, ask = blocks("Load a server over REST", "sh")
    shutil.copy(package, tmp_path)
    shell(store)

    assert verdict("proposals/dose-titration.json") == []
    [error] = verdict("invalid/cp-pin.json")
    assert "cp-pin" in error


def test_the_java_recipe_is_the_code_that_the_server_runs():
    [recipe] = blocks("Install the package in HAPI", "java")
    source = (ROOT / "tests/interop/java/hapi/HapiServer.java").read_text(encoding="utf-8")
    assert textwrap.indent(recipe, "    ") in source


def test_the_page_names_this_release_of_the_package():
    [settings] = blocks("Install the package in HAPI", "yaml")
    assert f"name: {GUIDE.package_id}\n" in settings
    assert f"version: {GUIDE.version}\n" in settings


@pytest.fixture(scope="module")
def installed(package):
    """A server of its own, so that it knows the guide from the package installer alone."""
    command = [*hapi_command(), GUIDE.package_id, GUIDE.version, package.as_uri()]
    with started(command) as url, httpx.Client(base_url=url, timeout=120) as client:
        yield client


def _portable(example):
    return example.profile and (not example.breaks or GUIDE.rules[example.breaks].expression)


@pytest.mark.parametrize("example", [*filter(_portable, GUIDE.examples)], ids=lambda e: e.path)
def test_hapi_with_the_package_installed_judges_the_example_as_the_guide_does(example, installed):
    resource, profile = RESOURCES[example.path], GUIDE.url(example.profile)
    params = {"profile": profile}
    if resource["resourceType"] == "Parameters":  # HAPI would take these for the operation's own.
        entry = {
            "fullUrl": f"https://store.test/fhir/Parameters/{resource['id']}",
            "resource": {**resource, "meta": {"profile": [profile]}},
        }
        resource, params = {"resourceType": "Bundle", "type": "collection", "entry": [entry]}, {}
    response = installed.post(
        f"{resource['resourceType']}/$validate",
        params=params,
        content=dumps(resource),
        headers={"Content-Type": "application/fhir+json"},
    )
    assert response.status_code == 200, response.text
    outcome = response.json()

    if example.breaks:
        named = f"Constraint failed: {example.breaks}:"
        severities = {i["severity"] for i in outcome["issue"] if named in i["diagnostics"]}
        assert severities == {GUIDE.rules[example.breaks].severity}, errors(outcome)
    else:
        # HAPI carries R4's edition of this code system, which is older than the code.
        assert [error for error in errors(outcome) if "ObservationValue#AIAST" not in error] == []
