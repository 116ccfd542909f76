import pytest

from fhir_proposals.guide import load
from fhir_proposals.publish.package import package_bytes


def test_the_guide_does_not_differ_from_its_own_package(run, tmp_path):
    (tmp_path / "package.tgz").write_bytes(package_bytes(load()))
    result = run("diff", tmp_path / "package.tgz")
    assert (result.exit_code, result.stdout.endswith(": no changes\n")) == (0, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--canonical", "not a url"], "canonical"),
        (["--feedback", "javascript:alert(1)"], "mailto:"),
        (["--previous", "gone.tgz"], "gone.tgz"),
        (["--pyodide", "."], "not the pyodide npm package"),
        (["--markdown", "output/source"], "overlap"),
    ],
)
def test_a_bad_option_stops_the_build_before_it_writes(run, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    result = run("build", *options)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
