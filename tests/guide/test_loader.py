import shutil

import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import SourceError, home, load

BUNDLE = "profiles/ChangeProposalBundle.yaml"
TASK = "profiles/ChangeProposalReviewTask.yaml"


@pytest.fixture
def ig(tmp_path):
    return shutil.copytree(home.root() / "ig", tmp_path / "ig é")


# In each row the mistake is on the last line of the replacement.
@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("guide.yaml", "status: draft", "status: draft\nstatus: active", "appears twice"),
        ("guide.yaml", "publisher:", "publsher:", "Did you mean 'publisher'"),
        ("guide.yaml", "version: 0.2.0", "version: 1.10", "such as 1.2.0"),
        ("guide.yaml", "status: draft", "status: [draft]", "Expected a text"),
        ("guide.yaml", "status: draft", "\tstatus: draft", "not tabs"),
        ("guide.yaml", "status: draft", "status:\xa0draft\nunknown: key", "no-break space"),
        ("guide.yaml", "# After", "```yaml # After", "Markdown fence"),
        ("guide.yaml", "status: draft", "status: " + "[" * 100_000, "nest"),
        ("guide.yaml", "home: [index]", "home: [welcome]", "missing"),
        ("guide.yaml", "date: ", "date: 2026-02-30 #", "no such date"),
        (TASK, "Task.input:version.type", "Task.input:verison.type", "verison"),
        ("actors.yaml", "entity: SHALL,", "activity: SHALL,", "search parameter"),
        ("requirements/1-safety.yaml", "[executor]", "[executer]", "Did you mean 'executor'"),
        ("requirements/5-store.yaml", "store-2:", "safety-2:", "another file"),
        ("requirements/5-store.yaml", "sentence: A Store SHALL NOT", "sentence: Never", "SHALL"),
        ("lifecycle.yaml", "status: in-progress", "status: running", "Task status"),
        ("lifecycle.yaml", "to: applied", "to: done", "Unknown state"),
        ("codes.yaml", "[approve, reject]", "[approve, deny]", "Unknown code"),
        ("extensions.yaml", "{type: uri}", "{type: URI}", "Unknown type"),
        ("extensions.yaml", "[Bundle.entry]", "[Bundle.entries]", "Did you mean 'entry'"),
        (BUNDLE, "Bundle.identifier:", "Bundle.identifer:", "Did you mean 'identifier'"),
        (BUNDLE, "Bundle.implicitRules: {card: 0..0}", "Bundle.id: {card: 0..2}", "narrow"),
        (BUNDLE, "{extension: entry-group,", "{extension: entry-grup,", "Unknown extension"),
        (BUNDLE, "expression: identifier.system", "expression: identifer.system", "identifer"),
        (BUNDLE, "expression: identifier.system", "expression: (identifier.system", "is wrong"),
        (BUNDLE, "hint: Start the URL with ${SD}", "hint: Start with ${XD}", "Unknown term"),
        (BUNDLE, "severity: warning", "severity: warn", "Did you mean 'warning'"),
        (BUNDLE, "  cp-pin:", "  safety-1:", "already in use"),
        (TASK, "task-input#risk-tier", "task-input#tier", "Unknown code"),
        (TASK, "  Task.owner:", "  Task.priority:", "R4's order"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(ig, file, old, new, says):
    text = (ig / file).read_text(encoding="utf-8")
    (ig / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    line = text[: text.index(old)].count("\n") + new.count("\n") + 1
    with pytest.raises(SourceError) as raised:
        load(ig)
    assert str(raised.value).startswith(f"{ig / file}:{line}: ")
    assert says in str(raised.value)


@pytest.mark.parametrize(
    ("content", "says"), [(None, "No such file"), (b"", "empty"), (b"a: caf\xe9 x", "UTF-8")]
)
def test_a_file_that_cannot_be_read_is_named(ig, content, says):
    (ig / "codes.yaml").unlink()
    if content is not None:
        (ig / "codes.yaml").write_bytes(content)
    with pytest.raises(SourceError, match=rf"codes\.yaml.*{says}"):
        load(ig)


def test_a_profile_that_is_not_listed_is_not_silently_left_out(ig):
    shutil.copy(ig / TASK, ig / "profiles/Another.yaml")
    with pytest.raises(SourceError, match=r"Another\.yaml is not in this list"):
        load(ig)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_give_the_same_guide(ig, full, encoding):
    for file in ig.rglob("*.yaml"):
        file.write_text(file.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert load(ig).resources == full.resources


def test_another_canonical_replaces_ours_everywhere(full):
    moved = load(canonical="https://guides.test/ig/")
    written = dumps([moved.resources, list(moved.rules.values()), moved.lifecycle.system])
    assert moved.canonical == "https://guides.test/ig"
    assert full.canonical not in written


@pytest.mark.parametrize("canonical", ["", "guides.test", "https://a.test/x'y", "https://a.test?x"])
def test_a_canonical_that_would_break_an_expression_or_a_link_is_refused(canonical):
    with pytest.raises(CannotRun, match="canonical must be"):
        load(canonical=canonical)


def test_a_page_that_is_not_listed_is_not_left_out_in_silence(ig):
    (ig / "pages/glossary.md").write_text("# Glossary\n")
    with pytest.raises(SourceError, match=r"guide\.yaml:\d+: .*glossary\.md is not in this list"):
        load(ig)


def test_a_no_break_space_does_not_turn_shall_not_into_shall(ig):
    file = ig / "requirements/5-store.yaml"
    text = file.read_text(encoding="utf-8").replace("SHALL NOT", "SHALL\N{NO-BREAK SPACE}NOT")
    file.write_text(text, encoding="utf-8")
    assert load(ig).requirements["store-1"].verb == "SHALL NOT"
