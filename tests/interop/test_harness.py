"""The harness reports HL7's validator faithfully: one request never colours another."""

import pytest

from fhir_proposals.guide import bundled
from tests.interop.harness import installed
from tests.interop.harness.installed import ToolError


def labelled(**more):
    label = {"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HOPERAT"}
    return {"resourceType": "Patient", "meta": {"security": [label | more]}}


def test_a_blank_display_is_not_remembered_against_a_later_resource(hl7):
    assert not hl7.validate(labelled(display=" ")).valid
    assert hl7.validate(labelled()).valid


def test_a_package_is_loaded_only_for_the_request_that_names_it(hl7, package):
    bundle = {"resourceType": "Bundle", "type": "transaction"}
    profiles = [bundled().url("ChangeProposalBundle")]
    errors = hl7.validate(bundle, profiles, [package]).errors
    assert "cp-summary" in {message.invariant for message in errors}
    with pytest.raises(ToolError, match="Unable to resolve profile"):
        hl7.validate(bundle, profiles)


def test_a_missing_tool_is_an_error_that_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("FHIR_PROPOSALS_TOOLS", str(tmp_path))
    with pytest.raises(ToolError, match="tests/interop/install"):
        installed.java("validator", "Judge")
