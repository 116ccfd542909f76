import io
import json
import tarfile
import time

import pytest

from fhir_proposals.guide import load
from fhir_proposals.publish.package import package_bytes


@pytest.fixture(scope="module")
def packed():
    return package_bytes(load())


@pytest.fixture(scope="module")
def files(packed):
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r:gz") as tar:
        return {member.name: json.load(tar.extractfile(member)) for member in tar}


def test_the_package_has_the_same_bytes_on_another_day(packed, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert package_bytes(load()) == packed


def test_the_manifest_has_what_package_tools_need(files):
    manifest = files["package/package.json"]
    assert (manifest["name"], manifest["type"]) == ("change-proposals.fhir.r4", "IG")
    assert manifest["dependencies"] == {"hl7.fhir.r4.core": "4.0.1"}
    assert manifest["fhirVersions"] == ["4.0.1"]
    assert {"version", "description", "author", "canonical", "url", "license"} <= set(manifest)
    assert max(map(len, files)) < 100


@pytest.mark.parametrize("folder", ["package", "package/example"])
def test_each_folder_has_an_index_of_its_resources(files, folder):
    index = files[f"{folder}/.index.json"]
    present = {
        path.rpartition("/")[2]: (content["resourceType"], content["id"])
        for path, content in files.items()
        if path.rpartition("/")[0] == folder and "resourceType" in content
    }
    assert index["index-version"] == 2
    assert {f["filename"]: (f["resourceType"], f["id"]) for f in index["files"]} == present != {}


def test_examples_that_break_a_rule_stay_out_of_the_package(files):
    assert "package/example/Bundle-dose-titration.json" in files
    assert "package/example/Bundle-cp-pin.json" not in files


def test_the_requirements_can_be_read_by_a_program(files):
    listed = files["package/other/requirements.json"]
    assert (listed["requirements"][0]["id"], listed["requirements"][0]["verb"]) == (
        "safety-1",
        "SHALL",
    )
    assert "cp-patch-path" in [rule["id"] for rule in listed["rules"]]
    assert ("approved", "executing") in [(t["source"], t["target"]) for t in listed["transitions"]]
