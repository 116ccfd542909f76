"""Encoding and escaping of strings. Text that cannot be decoded gives empty."""

import base64
import html
import json
import re
from collections.abc import Callable, Mapping

from fhir_proposals.fhir.fhirpath.compiler import Builder, of_values
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError


def _unescape_json(text: str) -> str:
    return re.sub(r"(?:\\u[0-9a-fA-F]{4})+|\\.", lambda match: json.loads(f'"{match[0]}"'), text)


def _by_format(formats: Mapping[str, Callable[[str], str]]) -> Builder:
    def apply(env: Environment, text: str, name: str) -> str | None:
        if name not in formats:
            raise FhirPathError(f"The format must be one of: {', '.join(formats)}.")
        env.spend_text(2 * len(text))
        try:
            return formats[name](text)
        except ValueError:
            return None

    return of_values(apply, with_env=True)


BUILDERS: dict[str, Builder] = {
    "encode": _by_format(
        {
            "hex": lambda text: text.encode().hex(),
            "base64": lambda text: base64.b64encode(text.encode()).decode(),
            "urlbase64": lambda text: base64.urlsafe_b64encode(text.encode()).decode(),
        }
    ),
    "decode": _by_format(
        {
            "hex": lambda text: bytes.fromhex(text).decode(),
            "base64": lambda text: base64.b64decode("".join(text.split()), validate=True).decode(),
            "urlbase64": lambda text: base64.b64decode(text, "-_", validate=True).decode(),
        }
    ),
    "escape": _by_format(
        {"html": html.escape, "json": lambda text: json.dumps(text, ensure_ascii=False)[1:-1]}
    ),
    "unescape": _by_format({"html": html.unescape, "json": _unescape_json}),
}
