"""`install`, against a registry on this machine. Every call names it."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.fhir.test_packages import BORN, NAMED, archive, manifest
from tests.fhir.test_packages import install as put_in_cache


class Registry(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.folder, self.answers, self.asked = folder, {}, []

    def publish(self, about, files=(), path=None, **dist):
        files = {"package/package.json": about, **dict(files)}
        data = archive(self.folder / "published.tgz", files).read_bytes()
        path = path or "/{name}/{version}".format(**about)
        listing = self.answers.setdefault(f"/{about['name']}", {"versions": {}})
        dist = {"tarball": self.url + path, "shasum": hashlib.sha1(data).hexdigest(), **dist}
        listing["versions"][about["version"]] = {"dist": dist}
        listing["dist-tags"] = {"latest": about["version"]}
        self.answers[path] = data


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers.get("Authorization")))
        answer = self.server.answers.get(self.path, 404)
        if isinstance(answer, str):
            self.send_response(302)
            self.send_header("Location", answer)
        else:
            self.send_response(answer if isinstance(answer, int) else 200)
        self.end_headers()
        if isinstance(answer, dict | bytes):
            self.wfile.write(json.dumps(answer).encode() if isinstance(answer, dict) else answer)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def registry(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with Registry(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def install(run, registry):
    return lambda *words: run(
        "install", *words, "--registry", registry.url, env={"FHIR_TOKEN": "t"}
    )


def cached(registry):
    return sorted(path.name for path in (registry.folder / ".fhir/packages").glob("*/"))


def test_a_package_is_installed_with_all_it_needs_and_then_validates(run, registry, install):
    needs = {"old@npm:a.base": "1.0.x", "a.both": "2.0.0"}
    files = {"package/born.json": BORN, "package/example/one.json": {}}
    registry.publish(manifest("a.guide#1.0.0", needs), files)
    for version in ("1.0.10", "1.0.9", "1.1.0"):
        about = manifest(f"a.base#{version}", {"a.guide": "1.0.0"})
        registry.publish(about, {"package/n.json": NAMED}, f"/a.base/-/a.base-{version}.tgz")
    registry.publish(manifest("a.both#2.0.0", {"hl7.fhir.r5.core": "5.0.0"}, "5.0.0"))
    registry.publish(manifest("a.both.r4#2.0.0"))
    registry.answers["/moved"] = registry.answers["/a.both.r4/2.0.0"]
    registry.answers["/a.both.r4/2.0.0"] = "/moved"

    assert install("a.guide").exit_code == 0
    assert cached(registry) == ["a.base#1.0.10", "a.both#2.0.0", "a.both.r4#2.0.0", "a.guide#1.0.0"]
    assert (registry.folder / ".fhir/packages/a.guide#1.0.0/package/example/one.json").exists()
    assert {token for _, token in registry.asked} == {None}

    registry.asked.clear()
    options = ("--ig", "a.guide#1.0.0", "--profile", "born")
    result = run("validate", "-", *options, input='{"resourceType": "Patient"}')
    assert "invalid against born (2 errors)" in result.stdout
    assert install("a.both@2.0.0").stdout.count("already installed") == 2
    assert registry.asked == []


def test_an_archive_is_installed_and_a_missing_dependency_stops_no_other(registry, install):
    registry.publish(manifest("a.base#1.0.0"))
    about = manifest("a.mine#0.1.0", {"a.gone": "1.0.0", "../up": "1", "a.base": "1.0.0"})
    result = install(archive(registry.folder / "mine.tgz", {"package/package.json": about}))
    assert (result.exit_code, cached(registry)) == (2, ["a.base#1.0.0", "a.mine#0.1.0"])
    assert "a.gone#1.0.0 was not installed. No registry has it." in result.stderr
    assert "../up#1 was not installed" in result.stderr


def test_what_another_tool_installed_gets_an_index_and_is_not_downloaded(registry, install):
    folder = put_in_cache(registry.folder, manifest("a.base#1.0.0"), NAMED)
    assert (install("a.base#1.0.0").exit_code, registry.asked) == (0, [])
    [row] = json.loads((folder / ".index.json").read_text())["files"]
    assert (row["filename"], row["url"]) == ("0.json", NAMED["url"])


def test_the_next_registry_is_asked_when_one_lacks_a_package(run, registry):
    registry.publish(manifest("a.base#1.0.0"))
    options = ("--registry", f"{registry.url}/empty", "--registry", registry.url)
    assert run("install", "a.base#1.0.x", *options).stdout == "a.base#1.0.0: installed\n"


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("checksum", "checksum"),
        ("cut short", "not a usable FHIR package"),
        ("another package", "holds a.other#1.0.0"),
        ("leaves its folder", "outside its folder"),
        ("server error", "status 503"),
        ("sign-in page", "does not answer as a package registry"),
    ],
)
def test_a_faulty_download_leaves_nothing_in_the_cache(registry, install, fault, words):
    files = {"package/../../up.json": {}} if fault == "leaves its folder" else {}
    shasum = "0" * 40 if fault == "checksum" else ""
    registry.publish(manifest("a.base#1.0.0"), files, shasum=shasum)
    registry.publish(manifest("a.other#1.0.0"))
    registry.answers |= {
        "cut short": {"/a.base/1.0.0": registry.answers["/a.base/1.0.0"][:90]},
        "another package": {"/a.base/1.0.0": registry.answers["/a.other/1.0.0"]},
        "server error": {"/a.base/1.0.0": 503},
        "sign-in page": {"/a.base": b"<html>"},
    }.get(fault, {})
    result = install("a.base#1.0.0")
    assert (result.exit_code, cached(registry)) == (2, [])
    assert words in result.stderr
