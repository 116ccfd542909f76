import gzip
import io
import tarfile

import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.packages import load
from fhir_proposals.fhir.xmlio import to_xml
from tests.fhir.test_snapshot import profile

NAMED = profile("Patient", {"path": "Patient.name", "min": 1}, name="named")
BORN = profile("Patient", {"path": "Patient.birthDate", "min": 1}, name="born", base=NAMED["url"])


def required(definitions, url):
    return [
        e["id"]
        for e in definitions.structure(url)["snapshot"]["element"]
        if e["min"] and e["id"].count(".") == 1
    ]


def archive(path, files):
    with tarfile.open(path, "w:gz") as tar:
        for name, content in files.items():
            data = dumps(content).encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return path


def test_a_package_brings_its_dependencies_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    cached = tmp_path / ".fhir/packages/clinic.base#1.0.0/package"
    cached.mkdir(parents=True)
    (cached / "package.json").write_text('{"name": "clinic.base"}')
    (cached / "named.json").write_text(dumps(NAMED))
    manifest = {
        "name": "clinic",
        "dependencies": {"hl7.fhir.r4.core": "4.0.1", "clinic.base": "1.0.0"},
    }
    package = archive(
        tmp_path / "p.tgz", {"package/package.json": manifest, "package/born.json": BORN}
    )

    assert required(load([package], core()), BORN["url"]) == ["Patient.name", "Patient.birthDate"]
    assert required(load(["clinic.base#1.0.0"], core()), NAMED["url"]) == ["Patient.name"]
    with pytest.raises(CannotRun, match="not in the FHIR package cache"):
        load(["clinic.base#2.0.0"], core())


def test_a_folder_may_mix_xml_json_and_settings_but_not_broken_files(tmp_path):
    (tmp_path / "born.json").write_text(dumps(BORN))
    (tmp_path / "named.xml").write_text(to_xml(NAMED))
    (tmp_path / "settings.json").write_text("{}")
    assert required(load([tmp_path], core()), BORN["url"]) == ["Patient.name", "Patient.birthDate"]
    (tmp_path / "cut.json").write_text(dumps(BORN)[:-9])
    with pytest.raises(CannotRun, match=r"cut\.json:1:"):
        load([tmp_path], core())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"package/package.json": {}, "package/../../x.json": {}}, "outside its folder"),
        ({"/package/package.json": {}}, "outside its folder"),
        ({"readme.json": {}}, "no package/package.json"),
        ({"package/package.json": {"name": "new", "fhirVersions": ["5.0.0"]}}, "FHIR 5.0.0"),
        ({"package/package.json": {}}, "holds no profile"),
    ],
)
def test_an_unusable_package_is_refused_with_the_cause(tmp_path, files, words):
    with pytest.raises(CannotRun, match=words):
        load([archive(tmp_path / "p.tgz", files)], core())


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_package_that_would_unpack_to_gigabytes_is_refused_at_its_header(tmp_path, kind):
    member = tarfile.TarInfo("package/huge.json")
    member.size, member.type = 4 * 2**30, kind
    (tmp_path / "p.tgz").write_bytes(gzip.compress(member.tobuf() + bytes(4096)))
    with pytest.raises(CannotRun, match="the limit of"):
        load([tmp_path / "p.tgz"], core())


def test_a_truncated_download_is_refused(tmp_path):
    package = archive(tmp_path / "p.tgz", {"package/package.json": {}, "package/born.json": BORN})
    package.write_bytes(package.read_bytes()[:200])
    with pytest.raises(CannotRun, match="not a usable FHIR package"):
        load([package], core())
