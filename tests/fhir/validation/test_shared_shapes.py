"""Places that share what was compiled still get their own verdicts."""

from fhir_proposals.fhir import Validator, core
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.codes import Terminology
from fhir_proposals.fhir.validation.walk.shapes import Shapes
from tests.fhir.test_snapshot import profile


def checks_of(shape):
    checks = (*shape.value_checks, *shape.placed_checks, shape.url_check)
    invariants = shape.invariants._members if shape.invariants else ()
    described = [(c.func, c.args, c.keywords) if hasattr(c, "func") else c for c in checks]
    return described, [each.expression for each in invariants], shape.sibling_faults


def test_each_element_of_r4_that_borrows_its_types_checks_has_no_others():
    shapes = Shapes(Catalog(core(), Terminology(core(), None), False))
    waiting, seen, borrowers = list(map(shapes.of, core().resource_types)), set(), 0
    for shape in waiting:
        if shape.plain is not shape:
            borrowers += 1
            assert checks_of(shape) == checks_of(shape.plain), shape.base_path
        if shape.type.name not in seen:
            seen.add(shape.type.name)
            fields = map(shape.field, shape.type.keys)
            waiting += [field.shape for field in fields if not field.is_resource]
    assert borrowers > 2000


def test_an_extension_allowed_on_one_address_is_not_thereby_allowed_on_another():
    extension = profile("Extension", {"path": "Extension.value[x]", "min": 1}, name="home")
    extension["context"] = [{"type": "element", "expression": "Patient.address"}]
    validator = Validator(core().extended([extension]), allow_example_urls=True)
    address = [{"extension": [{"url": extension["url"], "valueBoolean": True}], "city": "Leeds"}]
    rules = [
        [issue.rule for issue in validator.validate({"resourceType": name, "address": address})]
        for name in ("Patient", "Patient", "Practitioner")
    ]
    assert rules == [[], [], ["extension-context"]]
