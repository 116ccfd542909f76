"""Converting an agent's transaction, and loading a bulk export. Both should grow linearly."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from fhir_proposals import dumps, folder_chart, memory_chart, propose
from tests.benchmarks.measure import COMMAND, Row, median_process, median_seconds
from tests.proposal.clinic import dosage, drug, lab, order, patient, stored

NPI = "http://hl7.org/fhir/sid/us-npi"


def requester(number: int) -> dict:
    return {"reference": f"Practitioner?identifier={NPI}|{number % 40}"}


def export(records: int) -> list[dict]:
    """A patient, 40 practitioners, and orders that name them by conditional references."""
    doctors = [
        stored("Practitioner", f"d{n}", identifier=[{"system": NPI, "value": str(n)}])
        for n in range(40)
    ]
    orders = [
        order(
            1, f"o{n}", medicationCodeableConcept=drug(str(n), f"Drug {n}"), requester=requester(n)
        )
        for n in range(records - 41)
    ]
    return [patient(), *doctors, *orders]


def transaction(orders: list[dict], entries: int) -> dict:
    """Half PUTs of whole edited orders, and half POSTs."""
    puts = [
        {
            "resource": each | {"dosageInstruction": [dosage(20 + n)]},
            "request": {"method": "PUT", "url": f"MedicationRequest/{each['id']}"},
        }
        for n, each in enumerate(orders[: entries // 2])
    ]
    posts = [
        {
            "resource": lab(code={"text": f"Test {n}"}, requester=requester(n)),
            "request": {"method": "POST", "url": "ServiceRequest"},
        }
        for n in range(entries - len(puts))
    ]
    return {"resourceType": "Bundle", "type": "transaction", "entry": puts + posts}


def run() -> Iterable[Row]:
    records = export(7000)
    chart = memory_chart(records)
    for entries, runs in ((4, 40), (100, 9), (1000, 5), (10_000, 3)):
        raw = transaction(records[41:], entries)
        seconds = median_seconds(lambda each: propose(each, chart), [raw] * runs)
        note = f"{seconds / entries * 1000:.2f} ms an entry"
        yield Row(f"propose, {entries} entries", seconds, note=note)
    with tempfile.TemporaryDirectory() as scratch:
        for size in (700, 7000, 70_000):
            file = Path(scratch, f"{size}.ndjson")
            file.write_text("\n".join(map(dumps, export(size))), encoding="utf-8")
            seconds = median_seconds(folder_chart, [file] * 3)
            note = f"{seconds / size * 1e6:.0f} µs a record"
            yield Row(f"load a chart, {size} records", seconds, note=note)
        for entries in (4, 1000):
            raw_file = Path(scratch, "raw.json")
            raw_file.write_text(json.dumps(transaction(records[41:], entries)), encoding="utf-8")
            command = [COMMAND, "propose", raw_file, "--chart", Path(scratch, "7000.ndjson")]
            usage = median_process(command, runs=3)
            work = f"`propose` process, {entries} entries on 7000 records"
            yield Row(work, usage.seconds, note=f"{usage.megabytes:.0f} MB")
