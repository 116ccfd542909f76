"""The runs behind the site's matrix of implementations.

`python -m tests.interop.conformance_reports [NAME...]` runs them and rewrites the reports. That
of Helios is run only by its name, `store-helios`.
"""

import shlex
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from fhir_proposals.conformance import check_host, host_command, reference
from fhir_proposals.conformance.agent import check_agent, load_manifest
from fhir_proposals.conformance.report import PUBLISHED
from fhir_proposals.conformance.store import check_store
from fhir_proposals.conformance.validator import check_validator, command, endpoint
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import home, load
from fhir_proposals.publish.package import package_bytes
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox, running
from tests.conformance.hosting import POLICY, free_port
from tests.interop.harness import installed
from tests.interop.harness.hl7 import hl7_validator
from tests.interop.harness.second import second_host_command
from tests.interop.harness.servers import (
    atomic_medplum_server,
    hapi_server,
    helios_server,
    medplum_server,
)

HAPI = "HAPI JPA 8.8.0"
_VALIDATION_ARTIFACTS = ("CodeSystem", "ValueSet", "StructureDefinition")


def _store(base, name):
    with FhirClient(base, timeout=120) as client:
        return check_store(client, name=name)


def store_sandbox():
    with running(Sandbox()) as base:
        return _store(base, "fhir-proposals sandbox")


def store_hapi(hapi):
    return _store(hapi, HAPI)


def store_medplum(medplum):
    return _store(medplum, "Medplum 5.2 router, transactions off")


def store_atomic_medplum(medplum):
    return _store(medplum, "Medplum 5.2 router, transactions on")


def store_helios(helios):
    return _store(helios, "Helios 0.2.7")


def validator_ours():
    return check_validator(reference.answer, name="fhir-proposals")


def validator_hapi(hapi):
    with FhirClient(hapi, timeout=120) as client:
        for artifact in load().resources:
            if artifact["resourceType"] in _VALIDATION_ARTIFACTS:
                client.update(artifact)
        return check_validator(endpoint(client), name=f"{HAPI} $validate")


def validator_hl7(hl7, package):
    def answer(kind, question):
        if kind != "validation":
            return {"unsupported": True}
        judgement = hl7.validate(question["resource"], [question["profile"]], [package])
        return {
            "valid": judgement.valid,
            "rules": [m.invariant for m in judgement.messages if m.invariant],
        }

    return check_validator(answer, name="HL7 validator engine 6.10.3")


def validator_medplum(folder):
    profiles = folder / "profiles.json"
    structures = [r for r in load().resources if r["resourceType"] == "StructureDefinition"]
    profiles.write_text(dumps(structures), encoding="utf-8")
    with command(
        shlex.join([*installed.node("medplum-conform.js"), str(profiles)]), 120
    ) as medplum:
        return check_validator(medplum, name="Medplum 5.2 core")


def agent_ours():
    server = shlex.join([sys.executable, "-m", "fhir_proposals", "mcp"])
    tools = load_manifest(home.root() / "examples/agent-manifest.json")
    return check_agent(server, tools, name="fhir-proposals mcp", strict=True, timeout=120)


def _host(arguments, name, separate=""):
    port = free_port()

    def on(servers):
        start = f"exec {shlex.join(arguments)} --port {port} {servers}"
        return host_command(start, f"http://127.0.0.1:{port}/fhir")

    return check_host(
        on("--server $FHIR_BASE_URL"),
        with_chart_server=on(separate) if separate else None,
        name=name,
        strict=True,
        timeout=120,
    )


def host_ours():
    ours = [sys.executable, "-m", "fhir_proposals", "host", "--policy", str(POLICY)]
    pins = "--chart-pins update --chart-pins delete"
    separate = f"--server $FHIR_CHART_URL --records $FHIR_BASE_URL {pins}"
    return _host(ours, "fhir-proposals host", separate)


def host_second(package, folder):
    return _host(second_host_command(package, folder), "This project's second host, in JavaScript")


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        @cache
        def started(tool):
            return stack.enter_context(tool())

        def package():
            (folder / "package.tgz").write_bytes(package_bytes(load()))
            return folder / "package.tgz"

        runs = {
            "agent-fhir-proposals": agent_ours,
            "host-fhir-proposals": host_ours,
            "host-second": lambda: host_second(package(), folder),
            "store-sandbox": store_sandbox,
            "store-hapi": lambda: store_hapi(started(hapi_server)),
            "store-medplum": lambda: store_medplum(started(medplum_server)),
            "store-medplum-atomic": lambda: store_atomic_medplum(started(atomic_medplum_server)),
            "store-helios": lambda: store_helios(started(helios_server)),
            "validator-fhir-proposals": validator_ours,
            "validator-hapi": lambda: validator_hapi(started(hapi_server)),
            "validator-hl7": lambda: validator_hl7(started(hl7_validator), package()),
            "validator-medplum": lambda: validator_medplum(folder),
        }
        for name in sys.argv[1:] or sorted(runs.keys() - {"store-helios"}):
            report = runs[name]()
            print(report.text())
            (PUBLISHED / f"{name}.json").write_text(report.json(), encoding="utf-8")


if __name__ == "__main__":
    main()
