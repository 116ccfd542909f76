"""Building, planning and each view, small and large. No other tool does this work."""

import random
import tempfile
from collections.abc import Iterable
from pathlib import Path

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.chart import memory_chart
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import build_view, render_html, render_json, render_text
from tests.benchmarks.measure import COMMAND, Row, median_process, median_seconds
from tests.proposal.clinic import dosage, drug, flag, lab, order, patient, visit


def workload(entries: int, seed: int) -> tuple[dict, list[dict]]:
    """A proposal and its chart: patches, of which a third rebase, creates and deletes."""
    pick, builder, chart = random.Random(seed), Builder(seed=seed), [patient()]
    for number in range(entries):
        named = drug(f"{seed}-{number}", f"Drug {number}")
        dose, times = pick.randint(1, 500), pick.randint(1, 4)
        kind = pick.choices(["patch", "create", "delete"], [9, 9, 2])[0]
        if kind == "patch":
            lines = [{"text": f"{dose} mg", **dosage(dose, times)}, dosage(dose + 1, times + 1)]
            before = order(
                1, f"o{number}", medicationCodeableConcept=named, dosageInstruction=lines
            )
            edit = pick.choice([
                {"dosageInstruction": [{"text": "Doubled", **dosage(dose * 2, times)}, lines[1]]},
                {"status": "stopped", "statusReason": {"text": f"Reason {number}"}},
                {"dispenseRequest": {"numberOfRepeatsAllowed": times}},
            ])  # fmt: skip
            builder.update(before, before | edit)
            drifted = before | {"meta": {"versionId": "2"}, "note": [{"text": f"Note {number}"}]}
            chart += [before, drifted] if pick.random() < 1 / 3 else [before]
        elif kind == "create":
            moment = f"{2030 + number}-03-01T09:00:00Z"
            builder.create(pick.choice([lab(code=named), visit(start=moment, end=moment)]))
        else:
            chart.append(flag(code=named) | {"id": f"f{number}"})
            builder.delete(chart[-1])
    return builder.build(), chart


def run() -> Iterable[Row]:
    for entries, runs in ((4, 40), (500, 5), (5000, 3)):
        loads = [workload(entries, seed) for seed in range(runs)]
        jobs = [(proposal, memory_chart(chart)) for proposal, chart in loads]
        yield Row(f"plan, {entries} entries", median_seconds(lambda job: plan(*job), jobs))
        plans = [plan(*job) for job in jobs]
        assert all(each.ok for each in plans)
        yield Row(
            f"view and hash, {entries} entries", median_seconds(lambda p: build_view(p).hash, plans)
        )
        views = list(map(build_view, plans))
        for name, render in (
            ("terminal", render_text),
            ("HTML", render_html),
            ("JSON", lambda view: dumps(render_json(view))),
        ):
            yield Row(f"render {name}, {entries} entries", median_seconds(render, views))
        yield _whole_process(entries, *loads[0])


def _whole_process(entries: int, proposal: dict, chart: list[dict]) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        file, folder = Path(scratch, "proposal.json"), Path(scratch, "chart")
        folder.mkdir()
        file.write_text(dumps(proposal), encoding="utf-8")
        (folder / "all.ndjson").write_text("\n".join(map(dumps, chart)), encoding="utf-8")
        usage = median_process([COMMAND, "plan", file, "--chart", folder], runs=3)
    return Row(
        f"`plan` process, {entries} entries", usage.seconds, note=f"{usage.megabytes:.0f} MB"
    )
