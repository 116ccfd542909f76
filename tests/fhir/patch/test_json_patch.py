import random

import jsonpatch
import pytest

from fhir_proposals.fhir.jsonio import Number, clone, dumps
from fhir_proposals.fhir.patch import PatchError, apply_json_patch
from tests.fhir.fhirpath.support import PATIENT

DOCUMENT = {"a": [1, {"b": 2}, [3]], "c/~": {"d": 4}, "": 5}


def test_random_operations_do_what_the_jsonpatch_library_does():
    paths = [
        "/a",
        "/a/0",
        "/a/1",
        "/a/1/b",
        "/a/2/0",
        "/a/3",
        "/a/4",
        "/c~1~0",
        "/c~1~0/d",
        "/",
        "/e",
    ]
    seeded, applied = random.Random(9), 0
    for _ in range(1000):
        operation = {
            "op": seeded.choice(["add", "remove", "replace", "move", "copy", "test"]),
            "path": seeded.choice(paths),
            "from": seeded.choice(paths),
            "value": seeded.choice([2, {"b": 2}, None]),
        }
        # RFC 6902 forbids moving a value into itself. The library sees that only in objects.
        if operation["path"].startswith(operation["from"] + "/"):
            continue
        try:
            expected = jsonpatch.apply_patch(DOCUMENT, [operation])
        except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
            with pytest.raises(PatchError):
                apply_json_patch(DOCUMENT, [operation])
        else:
            assert apply_json_patch(DOCUMENT, [operation]) == expected, operation
            applied += 1
    assert applied > 400


def test_decimals_keep_their_digits_and_the_input_is_untouched():
    before = clone(PATIENT)
    path = "/extension/0/valueQuantity/value"
    operations = [
        {"op": "test", "path": path, "value": Number("70.5")},
        {"op": "add", "path": "/telecom/-", "value": {"rank": 3}},
    ]
    result = apply_json_patch(PATIENT, operations)
    assert "70.50" in dumps(result)
    assert result["telecom"][2] == {"rank": 3}
    assert before == PATIENT


@pytest.mark.parametrize(
    ("operations", "reason"),
    [
        ({"op": "remove", "path": "/a"}, "malformed"),
        (["remove"], "malformed"),
        ([{"op": "add", "path": "/a"}], "malformed"),
        ([{"op": "remove", "path": "a"}], "malformed"),
        ([{"op": "remove", "path": "/~2"}], "malformed"),
        ([{"op": "remove", "path": ""}], "malformed"),
        ([{"op": "replace", "path": "", "value": 1}], "malformed"),
        ([{"op": "move", "from": "/a/1", "path": "/a/1/0"}], "malformed"),
        ([{"op": "remove", "path": "/a/01"}], "no-match"),
        ([{"op": "remove", "path": "/a/-"}], "no-match"),
        ([{"op": "test", "path": "/a/0", "value": True}], "test"),
        ([{"op": "copy", "from": "/a", "path": "/a/-"}] * 60, "malformed"),
        ([{"op": "copy", "from": "/c~1~0", "path": "/c~1~0/d"}] * 200, "malformed"),
    ],
)
def test_a_faulty_or_exploding_patch_is_refused(operations, reason):
    with pytest.raises(PatchError) as refusal:
        apply_json_patch(DOCUMENT, operations)
    assert refusal.value.reason == reason


def test_appending_to_an_absent_list_is_told_what_to_do():
    with pytest.raises(PatchError, match=r"there is no `/note`\. Add it as an array"):
        apply_json_patch({"resourceType": "Goal"}, [{"op": "add", "path": "/note/-", "value": {}}])
