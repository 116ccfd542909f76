"""What the sandbox tells someone who opens its address."""

from html import escape

import httpx

from fhir_proposals.store.sandbox.media import INERT

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>FHIR sandbox</title>
<style>
body {{ max-width: 46rem; margin: 3rem auto; padding: 0 1rem; font: 1rem/1.6 system-ui }}
pre {{ padding: 1rem; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere }}
</style>
<main>
<h1>FHIR sandbox</h1>
<p>This is <code>fhir-proposals serve</code>, a small FHIR R4 server at <code>{base}</code>.
It keeps everything in memory, and is for synthetic data.</p>
<h2>Check a proposal</h2>
<pre>curl --header 'Content-Type: application/fhir+json' \\{token}
  --data-binary @proposal.json '{base}/Bundle/$validate'</pre>
<p>The answer is an OperationOutcome, and nothing is stored. For another type of resource, put its
name in place of <code>Bundle</code>.</p>
<p><strong>Do not post a proposal to the base URL.</strong> Like any FHIR server, the sandbox would
execute it, unreviewed. <code>fhir-proposals submit</code> stores one for review.</p>
<h2>Look inside</h2>
<ul>
<li><a href="{base}/metadata">What this server can do</a></li>
{searches}
</ul>
</main>
</html>
"""
_SEARCHES = {"Patient": "Patients", "Task": "Review Tasks", "StructureDefinition": "Profiles"}


def directions(base: str) -> str:
    """For a program that asked for the base URL, or for something outside it."""
    return (
        f"The sandbox's base URL is {base}. To check a proposal, POST it to "
        f"{base}/Bundle/$validate. To see what else there is, GET {base}/metadata."
    )


def welcome(base: str, *, needs_token: bool) -> httpx.Response:
    """The page for a browser. It holds nothing of the store, so it needs no token."""
    base = escape(base)
    links = (f'<li><a href="{base}/{name}">{text}</a></li>' for name, text in _SEARCHES.items())
    page = _PAGE.format(
        base=base,
        token="\n  --header 'Authorization: Bearer TOKEN' \\" if needs_token else "",
        searches="<li>The rest needs a bearer token.</li>" if needs_token else "\n".join(links),
    )
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return httpx.Response(200, headers=INERT | {"Content-Security-Policy": policy}, html=page)
