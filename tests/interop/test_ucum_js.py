"""Our UCUM conversions beside those of fhirpath.js, which uses the library of the US NLM."""

import pytest

from fhir_proposals.fhir.ucum.essence import essence
from fhir_proposals.fhir.ucum.units import read_unit
from tests.interop.harness.node import fhirpath_js

# The other library puts 1 degree Reaumur at 343 K, and has [LPF] as 1 where UCUM says 100.
DIFFERENT = {"[degRe]", "[LPF]"}


def test_each_unit_is_as_many_base_units_as_the_other_library_says():
    theirs, ours = {}, {}
    with fhirpath_js() as engine:
        for code in essence().atoms.keys() - DIFFERENT:
            unit = read_unit(code)
            bases = ".".join(f"{base}{power}" for base, power in sorted(unit.dimensions)) or "1"
            source, target = (each.replace("'", "\\'") for each in (code, bases))
            for text in engine.evaluate(f"(1 '{source}').toQuantity('{target}').toString()", {}):
                theirs[code], ours[code] = float(text.split()[0]), float(unit.to_base(1))
    print(len(theirs), "units compared")
    assert len(theirs) > 200
    assert ours == pytest.approx(theirs, rel=1e-6)
