"""FHIRPath against fhirpathpy's compiled expressions, and the patch engine's growth."""

import json
import random
import time
from contextlib import redirect_stdout, suppress
from statistics import median

import fhirpathpy
from fhirpathpy.models import models

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.fhirpath import compile_path
from fhir_proposals.fhir.jsonio import clone, dumps, loads
from fhir_proposals.fhir.patch import apply_patch, check_patch, diff
from fhir_proposals.guide import bundled
from tests.benchmarks.measure import Row
from tests.benchmarks.proposals import varied_proposal
from tests.fhir.patch.support import changed, op, patch
from tests.interop.harness import installed


def seconds(work, *arguments, runs=5, calls=1):
    """The median CPU time of one call. Reading the clock takes as long as the quickest calls."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        for _ in range(calls):
            work(*arguments)
        times.append((time.process_time() - start) / calls)
    return median(times)


def compared(work, cases):
    """One row for (expression, resource) pairs. What fhirpathpy cannot evaluate is left out."""
    compiled, ours, theirs = {}, [], []
    for text, resource in cases:
        plain = json.loads(dumps(resource))
        with suppress(Exception), redirect_stdout(None):
            compiled[text] = compiled.get(text) or fhirpathpy.compile(text, models["r4"])
            variables = {"resource": plain, "rootResource": plain}
            theirs.append(seconds(compiled[text], plain, variables, runs=3, calls=10))
            ours.append(
                seconds(compile_path(text, lenient=True).values, resource, runs=3, calls=10)
            )
    assert len(ours) == len(theirs)
    ratios = sorted(b / a for a, b in zip(ours, theirs, strict=True))
    note = f"mean of {len(ours)}; median ratio {median(ratios):.0f}, least {ratios[0]:.1f}"
    return Row(work, sum(ours) / len(ours), "fhirpathpy", sum(theirs) / len(ours), 5, note)


def root_invariants(structure):
    constraints = structure["snapshot"]["element"][0].get("constraint", ())
    return [each["expression"] for each in constraints if "expression" in each]


def official_sample():
    """The first official example of each type that is under 30 kB."""
    first = {}
    for path in sorted(installed.official_examples().glob("[A-Z]*.json")):
        if path.stat().st_size < 30_000:
            first.setdefault(path.name.partition("-")[0], path)
    return [loads(path.read_bytes()) for path in first.values()]


def fhirpath_rows(resources):
    searches, invariants = [], []
    for resource in resources:
        name = resource["resourceType"]
        invariants += [(text, resource) for text in root_invariants(core().structure(name))]
        for parameter in core().search_parameters(name).values():
            searches += [(parameter["expression"], resource)] if "expression" in parameter else []
    yield compared("FHIRPath: R4's search parameters on its examples", searches)
    yield compared("FHIRPath: R4's invariants on its examples", invariants)
    guide = bundled()
    profile = guide.definitions.structure(
        f"{guide.canonical}/StructureDefinition/ChangeProposalBundle"
    )
    for entries in (4, 100):
        proposal = varied_proposal(entries, seed=entries)
        cases = [(text, proposal) for text in root_invariants(profile)]
        yield compared(f"FHIRPath: the guide's invariants, {entries} entries", cases)


def patch_rows(resources):
    seeded = random.Random(8)
    pairs = [(resource, changed(resource, seeded, 3)) for resource in resources]
    patches = [(before, diff(before, after)) for before, after in pairs]
    unseen = (seconds(check_patch, r["resourceType"], p, runs=1) for r, p in patches)
    yield Row("check_patch: three edits of an example, paths never seen", median(unseen))
    yield Row("patch: three edits of an example", median(seconds(apply_patch, *p) for p in patches))
    yield Row("diff: three edits of an example", median(seconds(diff, *pair) for pair in pairs))
    for size in (500, 5000):
        members = [{"item": {"reference": f"Patient/{n}"}} for n in range(size)]
        before = {"resourceType": "List", "status": "current", "mode": "working", "entry": members}
        after = clone(before)
        for member in after["entry"]:
            member["deleted"] = True
        each = patch(
            *(op("add", f"List.entry[{n}]", name="deleted", valueBoolean=True) for n in range(size))
        )
        yield Row(f"patch: {size} operations", seconds(apply_patch, before, each, runs=1))
        yield Row(f"diff: {size} changed items", seconds(diff, before, after, runs=1))


def run():
    resources = official_sample()
    yield from fhirpath_rows(resources)
    yield from patch_rows(resources)
