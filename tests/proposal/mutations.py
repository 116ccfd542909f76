"""Seeded changes to JSON, for property tests."""

from fhir_proposals.fhir.jsonio import Number, clone

_JUNK = [
    None,
    True,
    7,
    Number("1.50"),
    "",
    "x",
    [],
    {},
    [None],
    [[1]],
    {"x": []},
    [{"reference": 1}],
]


def places(value):
    """Every container in a JSON value, with each of its keys or indexes."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def damaged(resource, random):
    """A copy in which one value is missing or of any shape."""
    copy = clone(resource)
    holder, key = random.choice(list(places(copy)))
    if random.random() < 0.25:
        del holder[key]
    else:
        holder[key] = clone(random.choice([*_JUNK, [holder[key]]]))
    return copy


def tweaked(resource, random):
    """A copy with one small change of the kind that a reader could overlook."""
    copy = clone(resource)
    fixed = ("resourceType", "id", "meta")
    spots = [(h, k) for h, k in places(copy) if not (h is copy and k in fixed)]
    holder, key = random.choice([(h, k) for h, k in spots if h is not copy.get("meta")])
    value = holder[key]
    if random.random() < 0.2:
        del holder[key]
    elif isinstance(value, bool):
        holder[key] = not value
    elif isinstance(value, str):
        cut = random.choice([0, len(value), random.randint(0, len(value))])
        extra = random.choice([" ", "\u200b", "\u00a0", "\n", "\\n", "\t", "0", "”", "\u202e", "␣"])
        holder[key] = random.choice([value[:cut] + extra + value[cut:], value.swapcase()])
    elif isinstance(value, int | Number):
        holder[key] = Number(f"{value}0" if "." in str(value) else f"{value}.0")
    elif isinstance(value, list):
        holder[key] = random.choice([value[::-1], value + value[:1], value[1:] + value[:1]])
    elif isinstance(value, dict):
        marked = {"extension": [{"url": "urn:oid:2.999.5", "valueBoolean": True}]}
        inner = random.choice(list(value) or ["id"])
        value.update(random.choice([{"id": "x"}, marked, {f"_{inner}": marked}]))
    return copy
