import gzip
import io
import os
import pickle
import tarfile

import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.packages import cache, load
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


def install(home, manifest, *resources):
    folder = home / ".fhir/packages/{name}#{version}/package".format(**manifest)
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(dumps(manifest))
    for number, resource in enumerate(resources):
        (folder / f"{number}.json").write_text(dumps(resource))
    return folder


def manifest(identity, needs=None, release="4.0.1"):
    name, version = identity.split("#")
    needed = {"hl7.fhir.r4.core": "4.0.1", **(needs or {})}
    return {"name": name, "version": version, "fhirVersions": [release], "dependencies": needed}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("needs", "chosen"),
    [
        ({"a.base": "1.9.0"}, "1.9.0"),
        ({"a.base": "1.10.x"}, "1.10.10"),
        ({"a.base": "1.10"}, "1.10.10"),
        ({"a.base": "1.x"}, "1.10.10"),
        ({"a.base": "latest"}, "1.10.10"),
        ({"a.base": "2.0.x"}, "2.0.0-ballot"),
        ({"a.base": "current"}, "current"),
        ({"old@npm:a.base": "1.9.0"}, "1.9.0"),
        ({"old": "npm:a.base@1.9.x"}, "1.9.0"),
    ],
)
def test_a_dependency_may_be_a_wildcard_or_an_alias(home, needs, chosen):
    for version in ("1.9.0", "1.10.2", "1.10.10", "2.0.0-ballot", "current"):
        install(home, manifest(f"a.base#{version}"), {**NAMED, "version": version})
    install(home, manifest("a.guide#1.0.0", needs), BORN)
    loaded = load(["a.guide#1.0.x"], core())
    assert (loaded.versions("StructureDefinition", NAMED["url"]), loaded.missing) == ([chosen], ())


def test_a_dependency_for_r5_gives_way_to_its_twin_and_is_otherwise_named(home):
    install(home, manifest("a.both#1.0.0", release="5.0.0"), {**NAMED, "version": "5"})
    install(home, manifest("a.both.r4#1.0.0"), {**NAMED, "version": "4"})
    install(home, manifest("a.new#1.0.0", release="5.0.0"), NAMED)
    needs = {"a.both": "1.0.0", "a.new": "1.0.0", "a.gone": "2.x", "../a": "1", "a.guide": "1.0.0"}
    install(home, manifest("a.guide#1.0.0", needs), BORN)
    loaded = load(["a.guide#1.0.0"], core())
    assert loaded.versions("StructureDefinition", NAMED["url"]) == ["4"]
    assert loaded.missing == ("a.new#1.0.0 (for FHIR 5.0.0)", "a.gone#2.x", "../a#1")


@pytest.mark.parametrize("form", ["text", "json", "sarif", "junit"])
def test_a_verdict_names_a_missing_dependency_unless_it_is_given_too(home, run, form):
    install(home, manifest("a.guide#1.0.0", {"a.base": "1.0.x"}), NAMED)
    files = {"package/package.json": manifest("a.base#1.0.3"), "package/born.json": BORN}

    def output(*more):
        options = ("--format", form, "--ig", "a.guide#1.0.0", *more)
        return run("validate", "-", *options, input='{"resourceType": "Patient"}').stdout

    assert "a.base#1.0.x" in output()
    assert "dependency-missing" not in output("--ig", archive(home / "base.tgz", files))


def test_each_package_keeps_to_the_version_that_it_depends_on(home):
    newer = profile("Patient", {"path": "Patient.gender", "min": 1}, name="named")
    install(home, manifest("a.base#1.0.0"), {**NAMED, "version": "1.0.0"})
    install(home, manifest("a.base#2.0.0"), {**newer, "version": "2.0.0"})
    install(home, manifest("a.mid#1.0.0", {"a.base": "1.0.0"}), BORN)
    install(home, manifest("a.top#1.0.0", {"a.base": "2.0.0", "a.mid": "1.0.0"}))
    loaded = load(["a.top#1.0.0"], core())
    assert required(loaded, BORN["url"]) == ["Patient.name", "Patient.birthDate"]
    assert required(loaded, NAMED["url"]) == ["Patient.gender"]


def test_a_large_archive_is_unpacked_once_and_again_when_it_changes(home, monkeypatch):
    monkeypatch.setattr(cache, "_BYTES_WORTH_UNPACKING", 0)
    copies = home / ".cache/fhir-proposals/packages"

    def packed(structure):
        files = {"package/package.json": {}, "package/a.json": structure, "package/b.json": BORN}
        return archive(home / "p.tgz", files)

    package = packed(NAMED)
    for _ in range(2):
        assert required(load([package], core()), BORN["url"])[0] == "Patient.name"
    [first] = copies.iterdir()
    sent = pickle.dumps(load([package], core()))
    os.utime(first, (0, 0))
    package = packed(profile("Patient", {"path": "Patient.gender", "min": 1}, name="named"))
    assert required(load([package], core()), BORN["url"])[0] == "Patient.gender"
    assert not first.exists()
    assert required(pickle.loads(sent), BORN["url"])[0] == "Patient.name"

    monkeypatch.setenv("XDG_CACHE_HOME", str(package))  # A file, so that nothing can be written.
    assert required(load([package], core()), BORN["url"])[0] == "Patient.gender"


def test_the_global_profile_of_an_indexed_guide_applies(home, run):
    everywhere = [{"type": "Patient", "profile": NAMED["url"]}]
    guide = {"resourceType": "ImplementationGuide", "url": "urn:x:guide", "global": everywhere}
    files = {"package/package.json": {}, "package/a.json": NAMED, "package/b.json": guide}
    cache.unpack(archive(home / "p.tgz", files), cache.cache_folder() / "a.b#1")
    result = run("validate", "-", "--ig", "a.b#1", input='{"resourceType": "Patient"}')
    assert "error  required" in result.stdout


def test_a_file_that_a_cached_index_leaves_out_is_loaded(home):
    folder = install(home, manifest("a.base#1.0.0"), NAMED, BORN)
    row = {"filename": "0.json", "resourceType": "StructureDefinition", "url": NAMED["url"]}
    (folder / ".index.json").write_text(dumps({"index-version": 2, "files": [row]}))
    loaded = load(["a.base#1.0.0"], core())
    assert required(loaded, BORN["url"]) == ["Patient.name", "Patient.birthDate"]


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
