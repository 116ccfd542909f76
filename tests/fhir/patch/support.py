"""Write patches briefly, and change resources at random."""

import jsonpatch

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.fhirpath import evaluate
from fhir_proposals.fhir.jsonio import Number, clone, dumps, same
from fhir_proposals.fhir.patch import apply_json_patch, check_patch, diff, resolve_patch

NOTE = {"url": "https://clinic.test/note", "valueString": "it's \\ synthetic"}


def op(kind, path, *, name=None, index=None, source=None, destination=None, **value):
    """One operation. Keywords such as `valueString` and `part` make up its value."""
    parts = [{"name": "type", "valueCode": kind}, {"name": "path", "valueString": path}]
    parts += [{"name": "name", "valueString": name}] if name else []
    numbers = {"index": index, "source": source, "destination": destination}
    parts += [{"name": key, "valueInteger": n} for key, n in numbers.items() if n is not None]
    return {"name": "operation", "part": [*parts, {"name": "value", **value}] if value else parts}


def patch(*operations):
    return {"resourceType": "Parameters", "parameter": list(operations)}


def assert_round_trip(before, after):
    """diff, apply and both JSON Patch engines agree, and nothing that was passed in changes."""
    texts = dumps(before), dumps(after)
    parameters = diff(before, after)
    resolution = resolve_patch(before, parameters)
    assert same(resolution.resource, after), dumps(parameters)
    assert same(apply_json_patch(before, resolution.json_patch), after)
    assert same(jsonpatch.apply_patch(clone(before), clone(resolution.json_patch)), after)
    assert all(change.pointer for change in resolution.changes)
    assert (dumps(before), dumps(after)) == texts
    issues = check_patch(before["resourceType"], parameters)
    assert [issue for issue in issues if issue.rule != "patch-value"] == []
    return parameters


def changed(resource, random, times):
    """A copy with random edits, made without the code under test, that is still FHIR's JSON."""
    resource = clone(resource)
    for _ in range(times):
        nodes = evaluate("descendants().where($this.exists())", resource)
        nodes = [node for node in nodes if node.value is not None and node.type != "xhtml"]
        if nodes:
            _change(random.choice(nodes), random)
    return resource


def _change(node, random):
    holder = node.parent[0] if isinstance(node.parent[0], dict) else node.parent[2]
    key, sibling = str(node.key), f"_{node.key}"
    is_primitive = core().type(node.type).kind == "primitive"
    arrays = [holder[name] for name in (key, sibling) if name in holder]
    action = random.choice(["edit", "edit", "drop", "copy", "shuffle", "extend", "retype"])
    if action == "edit" and is_primitive:
        place, name = (holder, key) if node.index is None else (holder[key], node.index)
        place[name] = _another(node, random)
    elif action == "drop" and node.index is not None and len(holder[key]) > 1:
        for array in arrays:
            del array[node.index]
        if not any(holder.get(sibling, [True])):
            del holder[sibling]
        if not any(each is not None for each in holder[key]):
            holder[key] = [node.value] * len(holder[key])
    elif action == "drop" and holder.keys() - {key, sibling}:
        del holder[key]
        if node.index is not None or random.random() < 0.5:
            holder.pop(sibling, None)
    elif action in ("copy", "shuffle") and node.index is not None:
        to = random.randrange(len(holder[key]))
        for array in arrays:
            array.insert(
                to, clone(array[node.index]) if action == "copy" else array.pop(node.index)
            )
    elif action == "extend" and is_primitive and node.name not in ("id", "url"):
        if node.index is None:
            holder[sibling] = {"extension": [dict(NOTE)]}
        else:
            holder.setdefault(sibling, [None] * len(holder[key]))[node.index] = {"id": "a"}
    elif action == "retype" and node.parent[1] == "Extension" and node.name == "value":
        del holder[key]
        holder.pop(sibling, None)
        holder.update(random.choice([{"valueBoolean": True}, {"valueCoding": {"code": "a"}}]))


def _another(node, random):
    if node.type == "boolean":
        return not node.value
    if node.type == "decimal":
        return Number(random.choice(["1.50", "1.5", "20"]))
    if node.type in ("integer", "positiveInt", "unsignedInt"):
        return random.randint(1, 3)
    if node.type in ("date", "dateTime"):
        return random.choice(["2031", "2031-02-28"])
    if node.type in ("string", "code", "uri", "id"):
        return random.choice(["a", "b", "home"])
    return node.value
