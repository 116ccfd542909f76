import json
from pathlib import Path

import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.publish.output import MANIFEST, check_destination, install


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def content(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.fixture
def out(tmp_path):
    first = write(tmp_path / "first", {"index.html": "one", "old/gone.html": "x", "same.css": "s"})
    install(first, tmp_path / "my output")
    return tmp_path / "my output"


@pytest.fixture
def second(tmp_path):
    return write(tmp_path / "second", {"index.html": "two", "new/a.html": "a", "same.css": "s"})


def test_a_rebuild_replaces_and_removes_our_files_and_keeps_everyone_elses(out, second):
    write(out, {"CNAME": "mine", ".git/HEAD": "ref"})
    install(second, out)
    assert content(out) == content(second) | {"CNAME": "mine", ".git/HEAD": "ref"}
    assert not (out / "old").exists()


def test_a_stale_page_that_someone_edited_is_kept(out, second):
    write(out, {"old/gone.html": "my notes"})
    install(second, out)
    assert content(out)["old/gone.html"] == "my notes"


@pytest.mark.parametrize("name", ["index.html", "new/a.html", "new", "new/a.html/inside"])
def test_a_file_that_is_not_ours_is_never_overwritten(out, second, name):
    before = content(write(out, {name: "precious"}))
    with pytest.raises(CannotRun, match="Nothing was changed"):
        install(second, out)
    assert content(out) == before


def test_nothing_is_written_through_a_symbolic_link(out, second, tmp_path):
    elsewhere = write(tmp_path / "elsewhere", {"b.html": "b"})
    (out / "new").symlink_to(elsewhere)
    with pytest.raises(CannotRun, match=r"new/a\.html"):
        install(second, out)
    assert content(elsewhere) == {"b.html": "b"}


def test_a_manifest_cannot_name_a_file_outside_the_folder(out, second, tmp_path):
    outside = write(tmp_path, {"outside.css": "s"}) / "outside.css"
    manifest = json.loads((out / MANIFEST).read_text())
    for name in ("../outside.css", str(outside)):
        manifest["files"][name] = manifest["files"]["same.css"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    install(second, out)
    assert outside.exists()


def test_a_damaged_manifest_is_reported(out, second):
    (out / MANIFEST).write_text("[1]")
    with pytest.raises(CannotRun, match="damaged"):
        install(second, out)


@pytest.mark.parametrize("failing_rename", range(1, 7))
def test_an_interruption_at_any_step_restores_the_previous_output(
    out, second, monkeypatch, failing_rename
):
    before, manifest = content(out), (out / MANIFEST).read_bytes()
    rename, calls = Path.rename, []

    def interrupted(source, target):
        calls.append(source)
        if len(calls) == failing_rename:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        install(second, out)
    assert (content(out), (out / MANIFEST).read_bytes()) == (before, manifest)


@pytest.mark.parametrize("name", [".", "ig", "ig/out", "ig/guide.yaml"])
def test_the_source_is_no_place_for_the_output(tmp_path, name):
    write(tmp_path, {"ig/guide.yaml": ""})
    with pytest.raises(CannotRun):
        check_destination(tmp_path / name, [tmp_path / "ig"])
