"""The digest that binds a decision to a proposal's content."""

from hashlib import sha256
from typing import Any

from fhir_proposals.fhir.jsonio import as_resource, dumps

# The members of `meta` that an author writes. They are listed, rather than those that a server
# sets, because some servers add members of their own.
_AUTHORED_META = ("extension", "profile", "_profile", "security", "tag")


def canonical_form(bundle: Any) -> bytes:
    """The bytes that are hashed: the proposal without what a server assigns, written one way.

    Keys are sorted by code point, there is no white space, and numbers stay as they were written.
    """
    content = dict(as_resource(bundle))
    content.pop("id", None)
    content.pop("_id", None)
    if isinstance(meta := content.get("meta"), dict):
        content["meta"] = {key: meta[key] for key in _AUTHORED_META if key in meta}
        if not content["meta"]:
            del content["meta"]
    return dumps(content, sort_keys=True).encode()


def digest(bundle: Any) -> str:
    """`sha256:` and the hash of the canonical form, in lower-case hexadecimal."""
    return "sha256:" + sha256(canonical_form(bundle)).hexdigest()
