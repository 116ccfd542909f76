"""What `fhir-proposals host` refuses to start with."""

import pytest

SERVER = ("--server", "http://127.0.0.1:1/fhir")
CLIENT = (*SERVER, "--client-id", "review")


@pytest.mark.parametrize(
    ("arguments", "secret", "cause"),
    [
        (("--listen", "0.0.0.0"), "", "--client-id and --url"),
        ((*CLIENT, "--listen", "0.0.0.0"), "s" * 32, "--client-id and --url"),
        (("--client-id", "review"), "s" * 32, "go with --server"),
        (("--records", SERVER[1]), "", "goes with --server"),
        (CLIENT, "", "FHIR_SESSION_SECRET"),
        (CLIENT, "short", "at least 32"),
        ((*CLIENT, "--url", "http://review.example.org"), "s" * 32, "unencrypted"),
        (("--server", "http://fhir.example.org"), "", "unencrypted"),
        ((*SERVER, "--origin", "app.example.org"), "", "not an origin"),
    ],
)
def test_an_unsafe_or_incomplete_setting_is_refused(run, arguments, secret, cause):
    result = run("host", "--port", 0, *arguments, env={"FHIR_SESSION_SECRET": secret})
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
