"""The operations, called by clients that we did not write."""

import json
import os
import re
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from fhirpy import SyncFHIRClient
from fhirpy.base.exceptions import OperationOutcome

from fhir_proposals import FhirClient
from fhir_proposals.fhir.jsonio import dumps
from tests.conftest import EXAMPLES, ROOT
from tests.host.clinic import example
from tests.host.processes import serving
from tests.test_manual import BLOCK, free_port, start_server


def test_fhirpy_submits_plans_and_decides():
    def named(answer, name):
        return next(each for each in answer["parameter"] if each["name"] == name)

    with serving("host") as host:
        agent, doctor = (SyncFHIRClient(host.base, f"Bearer {t}") for t in ("agent", "doctor"))
        submitted = agent.execute(
            "Bundle/$submit", data=json.loads(dumps(example("overnight-drift")))
        )
        task = doctor.reference(reference=named(submitted, "task")["valueReference"]["reference"])
        view = named(task.execute("$plan", method="get"), "view")
        verdict = {"name": "verdict", "valueCode": "approve"}
        approval = {"resourceType": "Parameters", "parameter": [verdict, view]}
        assert named(task.execute("$decide", data=approval), "state")["valueCode"] == "applied"
        with pytest.raises(OperationOutcome, match="wrong-state"):
            task.execute("$decide", data=approval)


def test_the_manual_s_walkthrough_works_with_fastapi_and_fetch(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    ports = {written: str(free_port()) for written in ("8080", "8000", "3000")}
    text = (ROOT / "site/manual/host-embed.md").read_text("utf-8")
    text = re.sub("|".join(ports), lambda found: ports[found[0]], text)
    code = {language: [] for language in ("yaml", "python", "sh", "js")}
    for block in BLOCK.finditer(text):
        code[block["language"]].append(block["code"])
    Path("tokens.yaml").write_text(code["yaml"][0])
    Path("product.py").write_text(code["python"][0])
    front_end = f"python -m http.server --bind 127.0.0.1 {ports['3000']} &"

    with ExitStack() as stack:
        for command, port in zip([*code["sh"], front_end], ports.values(), strict=True):
            start_server(command.strip().removesuffix("&"), int(port), stack)
        printed, script = [], "\n".join(code["js"])
        page.goto(f"http://localhost:{ports['3000']}/")
        page.on("console", lambda message: message.type == "log" and printed.append(message.text))
        task = page.evaluate(f"async () => {{ {script}\nreturn task; }}")
        assert printed == re.findall(r"\); // (.*)", script)
        with FhirClient(f"http://127.0.0.1:{ports['8080']}/fhir", "doctor-token") as client:
            assert len(client.search("ServiceRequest")) == 1

        page.goto(f"http://127.0.0.1:{ports['8000']}/review/reviews/{task.partition('/')[2]}")
        page.get_by_label("Your access token").fill("doctor-token")
        page.get_by_role("button", name="Sign in").click()
        page.get_by_text("No longer in review: applied").wait_for()
