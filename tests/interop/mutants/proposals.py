"""Changes aimed at the guide's own rules."""

from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.guide import bundled
from tests.interop.mutants import samples
from tests.interop.mutants.operators import Operators

AIMED = Operators()


def at(*elements):
    return lambda site: site.element in elements


def _reworded(site, dice, forms):
    """Put one of `forms`, in which {0} is the value and {1} its part before any slash."""
    site.put(dice.choice(forms).format(site.value, site.value.partition("/")[0]))


@AIMED.add(at("Bundle.entry.request"), weight=2)
def other_method(site, dice):
    site.value["method"] = dice.choice(["GET", "HEAD", "PUT", "POST", "PATCH", "DELETE", "patch"])


@AIMED.add(at("Bundle.entry.request.url"), weight=4)
def other_request_url(site, dice):
    # fmt: off
    _reworded(site, dice, [
        "{1}", "{1}/other", "{1}/", "/{0}", "{0}/", "{0}?_format=json", "{1}?identifier=17",
        "{0}/$everything", "{0}/_history/1", "https://other.test/fhir/{0}", "{1}/.", "{1}/..",
        "{1}/...", "{0}#part", "{1}/a%2Fb", "{1}/" + "x" * 65, "Flag/f1", "Flag", "Tusk/t1", "Tusk",
    ])
    # fmt: on


@AIMED.add(at("Bundle.entry.request"), weight=4)
def other_condition(site, dice):
    pins = ['W/"7"', '"7"', "7", "*", 'W/""', 'w/"7"', 'W/"7", W/"8"', 'W/"a.b-c"', 'W/"7"\n']
    search = site.value.get("ifNoneExist", "identifier=https://clinic.test/ids|17")
    searches = ["status=active", "identifier=17", "?" + search, search + "&status=active", search]
    conditions = [
        *({"ifMatch": pin} for pin in pins),
        *({"ifNoneExist": search} for search in searches),
        {"ifNoneMatch": "*"},
        {"ifModifiedSince": "2026-03-04T10:00:00Z"},
    ]
    site.value.update(dice.choice(conditions))


@AIMED.add(at("Bundle.entry.fullUrl"), weight=2)
def other_full_url(site, dice):
    urls = ["urn:uuid:" + samples.UUID, site.value.upper(), "Flag/f1", "urn:oid:1.2.3.4.5"]
    site.put(dice.choice([*urls, "https://clinic.test/fhir/Flag/f1", site.value[9:]]))


@AIMED.add(at("Bundle.entry"), weight=2)
def same_entry_under_a_new_full_url(site, dice):
    site.owner["entry"].append({**clone(site.value), "fullUrl": "urn:uuid:" + samples.UUID})


@AIMED.add(lambda site: site.type.name == "Reference" and "Bundle.entry" in site.path, weight=2)
def refer_to_an_entry(site, dice):
    site.value["reference"] = dice.choice(dice.full_urls or samples.REFERENCES)


@AIMED.add(at("Parameters.parameter.part.valueString"))
def entry_hidden_in_text(site, dice):
    site.put(f"See {dice.choice(dice.full_urls or samples.REFERENCES)}")


def _has_parts(site):
    return site.element == "Parameters.parameter" and "part" in site.value


@AIMED.add(_has_parts, weight=2)
def other_operation_type(site, dice):
    kind = dice.choice(["add", "insert", "delete", "replace", "move", "copy"])
    site.value["part"][0] = {"name": "type", dice.choice(["valueCode"] * 3 + ["valueString"]): kind}


@AIMED.add(_has_parts, weight=2)
def add_operation_part(site, dice):
    name = dice.choice(["type", "path", "name", "value", "index", "source", "destination", "note"])
    value = dice.choice([{"valueString": "status"}, {"valueInteger": 0}, {"valueInteger": -1}])
    site.value["part"].append({"name": name, **value})


def _is_patch_path(site):
    return site.element == "Parameters.parameter.part.valueString" and site.owner["name"] == "path"


@AIMED.add(_is_patch_path, weight=2)
def other_patch_path(site, dice):
    _reworded(site, dice, ["{0}.first()", "({0})", "{0}.", "{0}.colour", "{0}[0", "Flag.status"])


@AIMED.add(at("Task"), weight=3)
def other_lifecycle_state(site, dice):
    states = list(bundled().lifecycle.states.values())
    state = dice.choice(states)
    site.value["businessStatus"] = bundled().concept("proposal-state", state.code)
    site.value["status"] = dice.choice([state, dice.choice(states)]).status


def _own_system(site):
    return site.type.name == "Coding" and site.value.get("system", "").startswith(
        f"{bundled().canonical}/CodeSystem/"
    )


@AIMED.add(_own_system, weight=4)
def other_code_of_the_guide(site, dice):
    system = site.value["system"].rpartition("/")[2]
    site.put(bundled().coding(system, dice.choice(list(bundled().codes(system)))))


@AIMED.add(lambda site: site.type.name == "Extension" and "/" in site.value["url"])
def extension_under_another_base(site, dice):
    site.value["url"] = site.value["url"].replace(bundled().canonical, "https://clinic.test/ig")
