import pytest

from fhir_proposals.publish.site.links import broken_links

CANONICAL = "https://host.test/ig"


@pytest.fixture
def faults(tmp_path):
    def check(html, also=()):
        (tmp_path / "manual").mkdir()
        (tmp_path / "index.html").write_text('<h2 class="x" id="value[x]:a">A</h2><p data-id="no">')
        (tmp_path / "manual/page.html").write_text(f'<h1 id="top">T</h1>{html}')
        return [fault.reason for fault in broken_links(tmp_path, CANONICAL, also)]

    return check


@pytest.mark.parametrize(
    "target",
    [
        "#top",
        "..",
        "../index.html?example=a#value%5Bx%5D:a",
        f"{CANONICAL}/manual/page.html#top",
        "https://elsewhere.test/gone.html",
    ],
)
def test_a_link_that_resolves_or_leaves_the_site_passes(faults, target):
    assert faults(f'<a class="x" href="{target}">x</a>') == []


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ('<a href="gone.html">', "no such page"),
        ('<a href="../../index.html">', "no such page"),
        (f'<a href="{CANONICAL}/gone.html">', "no such page"),
        ('<a href="#gone">', "no such anchor"),
        ('<a href="../index.html#no">', "no such anchor"),
        ('<a href="/index.html">', "sub-path"),
        ("<img alt='' src='//elsewhere.test/a.png'>", "other hosts"),
        ('<link rel="stylesheet" href="https://elsewhere.test/a.css">', "other hosts"),
    ],
)
def test_a_broken_link_is_found_with_its_reason(faults, html, reason):
    [found] = faults(html)
    assert reason in found


def test_a_link_in_a_validator_message_is_checked_too(faults):
    assert faults("", [f"{CANONICAL}/index.html#cp-gone"]) == ["index.html has no such anchor"]
