"""From what an agent writes to an applied change, on charts that Synthea made, under US Core."""

import json
import shutil
import tarfile
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fhir_proposals import Number, Refused, folder_chart, plan, propose, validate
from fhir_proposals.fhir.jsonio import clone, same
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.guide.context import open_context
from fhir_proposals.proposal.changes import content
from fhir_proposals.proposal.planning.standards import Standards
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.store import Sandbox, running
from tests.agent.room import Room
from tests.proposal import everyday

pytestmark = pytest.mark.slow
US_CORE = "version: 1\nextends: us-core\n"


@pytest.fixture(scope="module")
def package(cases):
    return cases / "real" / "us-core-6.1.0.tgz"


@pytest.fixture(scope="module")
def context(package):
    return open_context(None, package)


@pytest.fixture(scope="module")
def export(cases, tmp_path_factory):
    """The bulk export and the transaction, as one chart."""
    folder = tmp_path_factory.mktemp("synthea")
    with tarfile.open(cases / "real" / "synthea-bulk.tgz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name.rpartition("/")[2]).write_bytes(
                archive.extractfile(member).read()
            )
    shutil.copy(cases / "real" / "synthea-transaction.json", folder)
    return folder


@pytest.fixture(scope="module")
def whole(export):
    return folder_chart(export)


@pytest.fixture(scope="module")
def patient(whole):
    return everyday.patient_of(whole)


@pytest.fixture(scope="module")
def store(export, patient):
    """A store that the tests write to. No two of them change the same record."""

    def fresh():
        made = MemoryStore.from_folder(export)
        made.load(everyday.scheduling(patient))
        return made

    return {"command line": fresh(), "MCP": fresh()}


def written_by(act, store):
    written = []
    store.watch(written.append)
    act()
    return [clone(resource) for resource in written]


def assert_applied(records, written, context):
    """Each record is in the chart as the agent wrote it, and is valid US Core."""
    standards = Standards.of((), context, None, parse_policy(US_CORE).profiles)
    for record in records:
        (result,) = (
            each
            for each in written
            if each["resourceType"] == record["resourceType"]
            and (each["id"] == record["id"] if "id" in record else each["meta"]["versionId"] == "1")
        )
        ours = () if "id" in record else ("identifier",)
        said = {k: v for k, v in content(record).items() if k not in ("meta", *ours)}
        assert {k: v for k, v in everyday.as_javascript(result).items() if k in said} == said
        profiles = standards.profiles_of(result)
        assert profiles or record["resourceType"] in ("Task", "Appointment", "Slot")
        issues = validate(result, profiles or ["core"], definitions=context.definitions).issues
        # Synthea's patients carry two extensions of its own, which no package defines.
        assert not [i for i in issues if i.is_error and "synthetichealth" not in i.message]


def in_some_format(records, number):
    """The same records as loose resources, as a transaction, or as a CDS Hooks response."""
    if number % 3 == 0:
        return records
    if number % 3 == 1:
        requests = (
            {"method": "PUT", "url": f"{r['resourceType']}/{r['id']}"}
            if "id" in r
            else {"method": "POST", "url": r["resourceType"]}
            for r in records
        )
        entries = [{"resource": r, "request": q} for r, q in zip(records, requests, strict=True)]
        return {"resourceType": "Bundle", "type": "transaction", "entry": entries}
    actions = [{"type": "update" if "id" in r else "create", "resource": r} for r in records]
    return {"cards": [{"summary": "After the visit", "suggestions": [{"actions": actions}]}]}


@pytest.mark.parametrize("change", everyday.CHANGES)
def test_through_the_command_line(change, run, store, patient, package, context, tmp_path):
    chart = store["command line"]
    records = change(chart, patient)
    raw, policy = tmp_path / "raw.json", tmp_path / "policy.yaml"
    raw.write_text(json.dumps(in_some_format(records, everyday.CHANGES.index(change))))
    policy.write_text(US_CORE)
    doctor = f"Practitioner/{chart.search('Practitioner')[0]['id']}"

    def do(*words, **options):
        result = run(*words, "--server", server, "--ig", package, **options)
        assert result.exit_code == 0, result.output
        return result.stdout

    def review():
        rules = ("--policy", policy, "--format", "json")
        task = json.loads(do("submit", "-", *rules, input=do("propose", raw, "--ai")))["task"]
        view = json.loads(do("show", task, *rules))
        assert not [
            flag for e in view["entries"] for flag in e["flags"] if flag["severity"] == "error"
        ]
        assert sum(len(e["changes"]) for e in view["entries"] if e["target"]) <= 2 * len(records)
        do("approve", task, "--reviewer", doctor, "--view", view["view"], *rules)

    with running(Sandbox(chart)) as server:
        assert_applied(records, written_by(review, chart), context)


@pytest.mark.parametrize("change", everyday.CHANGES)
def test_through_mcp(change, store, patient, context):
    chart = store["MCP"]
    records = change(chart, patient)
    room = Room(chart, policy=parse_policy(US_CORE), definitions=context.definitions)
    about = records[0].get("subject", patient)["reference"].removeprefix("Patient/")
    doctor = f"Practitioner/{chart.search('Practitioner')[0]['id']}"
    arguments = {"patientId": about, "records": records, "reason": "After the visit"}

    def act():
        answer = room.call("propose_records", arguments, mode="proposals", reviewer=doctor)
        assert answer["saved"], answer

    assert_applied(records, written_by(act, chart), context)


@pytest.mark.parametrize(
    ("change", "missing"),
    [(everyday.add_an_allergy, "code"), (everyday.add_a_progress_note, "category")],
)
def test_what_r4_allows_and_us_core_does_not_is_refused(change, missing, whole, patient, context):
    (record,) = change(whole, patient)
    del record[missing]
    proposal = propose(record, whole)
    assert plan(proposal, whole).ok
    assert not plan(proposal, whole, parse_policy(US_CORE), definitions=context.definitions).ok


def test_an_observation_is_held_to_the_profiles_of_its_category_and_code(whole, context):
    standards = Standards.of((), context, None, parse_policy(US_CORE).profiles)

    def profiles(query):
        return [
            url.rpartition("us-core-")[2] for url in standards.profiles_of(whole.search(query)[0])
        ]

    assert profiles("Observation?category=laboratory") == ["observation-lab"]
    assert profiles("Observation?code=29463-7") == ["vital-signs", "body-weight"]


def test_no_reference_is_left_conditional_or_a_urn(whole):
    text = json.dumps(everyday.as_javascript(whole.resources()))
    assert '"reference": "urn:' not in text
    assert "?identifier=" not in text


def places(value):
    """Each holder and key below a resource, apart from what is the server's or is generated."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if not (isinstance(value, dict) and "resourceType" in value and key in _NOT_EDITED):
            yield value, key
            if isinstance(item, dict | list):
                yield from places(item)


_NOT_EDITED = ("resourceType", "id", "meta", "text")


def edit(resource, data):
    holder, key = data.draw(st.sampled_from(list(places(resource))))
    item = holder[key]
    kind = data.draw(st.sampled_from(["change", "change", "remove", "copy"]))
    if kind == "remove" and len(holder) > 1:
        del holder[key]
    elif isinstance(holder, list):
        moved = clone(item) if kind == "copy" else holder.pop(key)
        holder.insert(data.draw(st.integers(0, len(holder))), moved)
    elif isinstance(item, bool):
        holder[key] = not item
    elif isinstance(item, int | Decimal):
        holder[key] = item + 1 if isinstance(item, int) else Number(f"{item + 1:.3f}")
    elif key in ("text", "display", "value", "family", "city", "unit", "description"):
        holder[key] = (
            data.draw(st.sampled_from(["Zoë's 'a' \\ \"b\"", "日本語", "two\nlines"]))
            if isinstance(item, str)
            else item
        )


def test_the_plan_of_any_converted_edit_gives_exactly_the_edited_resource(whole):
    by_type = {}
    for record in whole.resources():
        by_type.setdefault(record["resourceType"], []).append(record)

    @settings(max_examples=300)
    @given(st.data())
    def check(data):
        records = by_type[data.draw(st.sampled_from(sorted(by_type)))]
        stored = records[data.draw(st.integers(0, len(records) - 1))]
        edited = clone(stored)
        for _ in range(data.draw(st.integers(1, 4))):
            edit(edited, data)
        assume(not same(edited, stored))
        try:
            proposal = propose(edited, whole)
        except Refused:
            assert not validate(edited, ["core"]).valid
            return
        (entry,) = plan(proposal, whole).entries
        if "text" in edited and "text" not in entry.proposed:
            del edited["text"]  # Its generated narrative stated what was changed.
        assert same(entry.proposed, edited)

    check()
