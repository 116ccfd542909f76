"""Translate a condition that runs often into one Python function, for one type of focus.

Closures cost a call for each step. Here the types are known, so a path becomes plain loops and
look-ups. The closures still define the meaning: what is not translated calls them, and on
anything unusual (a primitive with extensions, JSON of the wrong shape, several items where one
is expected) the function raises `Unusual` and the caller evaluates with them instead.

No text of the expression reaches the source. It holds only R4's own JSON keys and generated
names; literals are passed as constants.
"""

from fhir_proposals.fhir.fhirpath.hot.conditions import translate

__all__ = ["translate"]
