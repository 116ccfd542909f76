import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.guide import bundled
from fhir_proposals.store.errors import Forbidden, Unauthorized
from fhir_proposals.store.sandbox import Identity, Sandbox, load_tokens
from tests.fhir.memory.samples import bundle, entry, resource, store_of
from tests.store.sandbox.test_rest import http_of

TOKENS = {
    "ann": Identity("Practitioner/ann"),
    "bob": Identity("Practitioner/bob", ("user/*.*",)),
    "author": Identity("Device/agent", ("system/Goal.read", "system/Task.cu")),
}
MARKS = {
    "tag": {"meta": {"tag": [bundled().coding("proposal-record", "decision")]}},
    "activity": {"activity": bundled().concept("proposal-activity", "approve")},
}


@pytest.fixture
def sandbox():
    goal = resource("Goal/g", subject={"reference": "Patient/p"})
    return Sandbox(store_of(resource("Patient/p"), goal), tokens=TOKENS)


def agents(*names):
    return [{"who": {"reference": f"Practitioner/{name}"}} for name in names]


@pytest.mark.parametrize("token", [None, "unknown"])
def test_without_a_known_token_only_the_metadata_can_be_read(sandbox, token):
    client = sandbox.client(token)
    assert client.capabilities()["resourceType"] == "CapabilityStatement"
    for call in (lambda: client.read("Goal/g"), lambda: client.validate(resource("Goal"))):
        with pytest.raises(Unauthorized):
            call()


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.read("Patient/absent"),
        lambda client: client.read_many(["Goal/g", "Patient/p"]),
        lambda client: client.search("Goal?_include=Goal:subject"),
        lambda client: client.history(),
        lambda client: client.create(resource("Task"), if_none_exist="status=draft"),
        lambda client: client.delete("Goal/g"),
        lambda client: client.patch("Goal/g", []),
        lambda client: client.transaction(
            bundle(entry("POST", "Task", resource("Task")), entry("POST", "Goal", resource("Goal")))
        ),
    ],
)
def test_what_is_outside_the_scopes_is_forbidden_by_every_route(sandbox, call):
    before = sandbox.store.resources()
    with pytest.raises(Forbidden):
        call(sandbox.client("author"))
    assert sandbox.store.resources() == before


def test_what_is_inside_the_scopes_is_allowed(sandbox):
    client = sandbox.client("author")
    assert len(client.search("Goal")) == 1
    assert client.create(resource("Task")).created


@pytest.mark.parametrize("mark", MARKS)
def test_only_its_one_agent_can_write_a_decision(sandbox, mark):
    ann, bob = sandbox.client("ann"), sandbox.client("bob")
    decision = resource("Provenance/d", agent=agents("ann"), **MARKS[mark])
    ann.update(decision)
    bob.update(resource("Provenance/plain", agent=agents("ann")))
    ((key, value),) = MARKS[mark].items()
    before = sandbox.store.resources()
    for forgery in (
        lambda: bob.create(decision),
        lambda: bob.create({**decision, "agent": agents("bob", "ann")}),
        lambda: bob.update({**decision, "agent": agents("bob")}),
        lambda: bob.delete("Provenance/d"),
        lambda: bob.patch("Provenance/plain", [{"op": "add", "path": f"/{key}", "value": value}]),
        lambda: bob.transaction(bundle(entry("POST", "Provenance", decision))),
        lambda: ann.update({**decision, "agent": agents("bob")}),
    ):
        with pytest.raises(Forbidden, match="decision"):
            forgery()
    assert sandbox.store.resources() == before
    ann.transaction(bundle(entry("PUT", "Provenance/d", {**decision, "policy": ["urn:x"]})))


def test_a_person_on_the_review_s_chart_server_is_known_by_the_same_id(sandbox):
    chart = {"type": bundled().concept("task-input", "chart"), "valueUrl": "https://ehr.test/r4"}
    sandbox.store.load([resource("Task/separate", input=[chart]), resource("Task/plain")])

    def decide(who, *tasks):
        said = {"agent": [{"who": {"reference": who}}], **MARKS["tag"]}
        targets = [{"reference": f"Task/{task}"} for task in tasks]
        sandbox.client("ann").create(resource("Provenance", target=targets, **said))

    decide(ann := "https://ehr.test/r4/Practitioner/ann", "separate")
    for forgery in (
        ("https://ehr.test/r4/Practitioner/bob", "separate"),
        ("https://other.test/r4/Practitioner/ann", "separate"),
        (ann, "plain"),
        (ann, "separate", "plain"),
    ):
        with pytest.raises(Forbidden, match="decision"):
            decide(*forgery)
    sandbox.store.load([resource("Practitioner/ann")])  # Now the token is of this store's own Ann.
    with pytest.raises(Forbidden, match="full URL"):
        decide(ann, "separate")


@pytest.mark.parametrize(
    ("url", "headers"),
    [
        ("Patient", {"Origin": "https://page.test"}),
        ("Patient", {"Origin": "null"}),
        ("Patient", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}),
        ("Patient", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}),
        ("http://rebound.test/fhir/Patient", {}),
        ("http://localhost.page.test/fhir/Patient", {}),
    ],
)
def test_a_web_page_cannot_use_the_sandbox(url, headers):
    assert http_of(Sandbox()).get(url, headers=headers).status_code == 403


def test_a_person_can_open_a_link_and_what_they_get_runs_no_script():
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    response = http_of(Sandbox()).get("Patient", headers=headers)
    assert response.status_code == 200
    assert "sandbox" in response.headers["content-security-policy"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tokens_are_read_as_text_however_the_file_was_saved(tmp_path, encoding):
    file = tmp_path / "tokens.yaml"
    text = "007:\r\n  identity: Device/a\r\n  scopes: user/*.rs user/Task.c\r\n"
    file.write_bytes(f"{text}no: {{identity: Device/b, scopes: [user/*.*]}}".encode(encoding))
    assert load_tokens(file) == {
        "007": Identity("Device/a", ("user/*.rs", "user/Task.c")),
        "no": Identity("Device/b", ("user/*.*",)),
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "must map each token"),
        ("secret: [", r"yaml:\d: This is not YAML"),
        ("secret: Practitioner/a", "identity and scopes"),
        ("secret: {identity: Practitioner/a, scope: x}", "identity and scopes"),
        ("secret: {identity: ann, scopes: user/*.*}", "is a reference"),
        ("secret: {identity: Device/a, scopes: group/*.*}", "not a scope"),
        ("secret: {identity: Device/a, scopes: user/Tsak.r}", "not a scope"),
        ("secret: {identity: Device/a, scopes: []}\n" * 2, "yaml:2: This token is given twice"),
    ],
)
def test_a_mistake_in_the_tokens_is_named_without_showing_one(tmp_path, text, words):
    (tmp_path / "tokens.yaml").write_text(text)
    with pytest.raises(CannotRun, match=words) as caught:
        load_tokens(tmp_path / "tokens.yaml")
    assert "secret" not in str(caught.value).replace(str(tmp_path), "")
