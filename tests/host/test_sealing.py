"""What the host keeps in the browser."""

from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.host.sign_in.sealing import Sealer

SEALER = Sealer("s" * 32, "https://store.example/fhir")
JSON = st.lists(st.text('a"\\é\u202e\0') | st.integers(), max_size=3)


@given(JSON)
def test_only_the_same_secret_store_and_purpose_open_it(content):
    sealed = SEALER.seal("session", content, 60)
    assert Sealer("s" * 32, "https://store.example/fhir").open("session", sealed) == content
    assert Sealer("t" * 32, "https://store.example/fhir").open("session", sealed) is None
    assert Sealer("s" * 32, "https://other.example/fhir").open("session", sealed) is None
    assert SEALER.open("notice", sealed) is None


@given(st.integers(0, 120), st.integers(1, 20), st.text("Aa0.=-é ", max_size=5))
def test_an_altered_text_never_opens_as_something_else(at, length, inserted):
    sealed = SEALER.seal("session", ["doctor"], 60)
    assert SEALER.open("session", sealed[:at] + inserted + sealed[at + length :]) in (
        None,
        ["doctor"],
    )


def test_it_opens_at_any_size_and_only_in_its_time():
    assert SEALER.open("shown", SEALER.seal("shown", "x" * 10**6, 60)) == "x" * 10**6
    assert SEALER.open("shown", SEALER.seal("shown", "x", -1)) is None
