"""Cases on versions of profiles, code systems and packages, modelled on public bug reports."""

import json

from fhir_proposals import dumps
from fhir_proposals.store.sandbox import Sandbox
from tests.fhir.memory.samples import store_of
from tests.fhir.test_packages import install
from tests.store.sandbox.test_rest import http_of


def validated(case, run, folder):
    options = []
    for number, profile in enumerate(case.get("profiles", ())):
        (folder / "ig").mkdir(exist_ok=True)
        (folder / "ig" / f"{number:02}.json").write_text(dumps(profile))
        options = ["--ig", folder / "ig"]
    for package in case.get("packages", ()):
        install(folder, package["manifest"], *package["resources"])
    for name in case.get("ig", ()):
        options += ["--ig", name]
    result = run("validate", "-", *options, input=dumps(case["input"]), env={"HOME": str(folder)})
    return {0: "valid", 1: "invalid"}.get(result.exit_code, result.output)


def answered(case):
    with http_of(Sandbox(store_of())) as http:
        http.put("{resourceType}/{id}".format(**case["input"]), json=case["input"])
        response = http.request(
            case["request"]["method"], case["request"]["url"], json=case["input"]
        )
    return {"status": response.status_code}


def test_every_case_on_versions_gets_the_right_result(run, cases, tmp_path):
    found, expected = {}, {}
    for file in sorted((cases / "versions").glob("*.json")):
        case, folder = json.loads(file.read_text()), tmp_path / file.stem
        folder.mkdir()
        expected[file.stem] = case["expect"]
        is_operation = case["kind"] == "operation"
        found[file.stem] = answered(case) if is_operation else validated(case, run, folder)
    assert len(expected) >= 11
    assert found == expected
