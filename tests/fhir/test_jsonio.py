import copy
import json
import pickle
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.json_source import locate
from fhir_proposals.fhir.jsonio import Number, as_resource, dumps, loads, same
from fhir_proposals.fhir.limits import MAX_BYTES, MAX_DEPTH
from fhir_proposals.fhir.text import visible

numbers = st.from_regex(
    r"-?(0|[1-9][0-9]{0,20})\.[0-9]{1,20}([eE][+-]?[0-9]{1,2})?", fullmatch=True
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | numbers.map(Number),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


@pytest.mark.parametrize(
    "text", ["1.50", "0.0000001", "1e2", "1.0E+3", "-0.0", "-0", "12345678901234567890.1"]
)
def test_a_decimal_is_written_as_it_was_read(text):
    number = loads(f"[{text}]")[0]
    for kept in (number, copy.deepcopy(number), pickle.loads(pickle.dumps(number))):
        assert dumps(kept) == str(kept) == f"{kept}" == text


@given(values, st.sampled_from([None, 2]))
def test_what_is_written_reads_back_the_same_here_and_in_the_standard_library(value, indent):
    text = dumps(value, indent=indent)
    assert same(loads(text), value)
    assert json.loads(text, parse_float=Decimal) == value


@pytest.mark.parametrize(
    ("a", "b"),
    [("1.5", "1.50"), ("1", "1.0"), ("1", "true"), ("0", "false"), ("1", '"1"'), ("[]", "{}")],
)
def test_values_that_python_might_call_equal_are_not_the_same(a, b):
    assert not same(loads(f"[{a}]"), loads(f"[{b}]"))
    assert not same(loads(f"[{b}]"), loads(f"[{a}]"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_each_unicode_encoding_gives_the_same_value(encoding):
    assert loads('{\r\n"name": "Zoë 李"}'.encode(encoding)) == {"name": "Zoë 李"}


@pytest.mark.parametrize(
    ("data", "rule", "place", "words"),
    [
        (b'{"a": 1,\n "b": {"c": 1, "c": 2}}', "json-duplicate-key", (2, 16), '"c" appears twice'),
        (b'{"a": 1, "\\u0061": 2}', "json-duplicate-key", (1, 10), "twice"),
        (b'{"a": [1, 2', "json-syntax", (1, 12), "cut short"),
        (b'{"a": "unfinish', "json-syntax", (1, 7), "cut short"),
        (b" \n", "json-syntax", (2, 1), "empty"),
        (b'{"a": NaN}', "json-syntax", (1, 2), "NaN"),
        (b'{\n// note\n"a": 1}', "json-syntax", (2, 1), "no comments"),
        (b"{'a': 1}", "json-syntax", (1, 2), "double quotes"),
        (b"```json\n{}\n```", "json-syntax", (1, 1), "Markdown fence"),
        (b"{}\n{}", "json-syntax", (2, 1), "ndjson"),
        (b'{"a":\n"Zo\xeb"}', "encoding", (2, 4), "UTF-8"),
        (b'{"a": "\\ud83d"}', "encoding", (1, 2), "surrogate"),
        (b'{"a": "\xed\xa0\xbd"}', "encoding", (1, 8), "UTF-8"),
        (b'{"a": 1e999999999}', "too-large", (1, 2), "digits"),
        (b"[" + b"9" * 5000 + b"]", "too-large", (1, 2), "digits"),
    ],
)
def test_bad_json_is_refused_with_its_cause_and_place(data, rule, place, words):
    with pytest.raises(ParseError, match=words) as caught:
        loads(data)
    assert (caught.value.rule, (caught.value.line, caught.value.column)) == (rule, place)


def test_a_trailing_comma_is_named():
    with pytest.raises(ParseError, match="Remove the comma"):
        loads('{"a": [1,],}')


def test_nesting_is_allowed_up_to_the_limit_and_no_further():
    assert loads("[" * MAX_DEPTH + "]" * (MAX_DEPTH - 1) + ",[]]")
    for depth in (MAX_DEPTH + 1, 1_000_000):
        with pytest.raises(ParseError, match="deeper than the limit"):
            loads("[" * depth + "]" * depth)


def test_content_past_the_size_limit_is_refused():
    with pytest.raises(ParseError, match="larger than the limit"):
        loads(bytes(MAX_BYTES + 1))


@given(values, st.data())
def test_damaged_json_gives_a_value_or_a_parse_error(value, data):
    text = dumps(value).encode()
    cut = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:cut] + data.draw(st.binary(max_size=3)) + text[cut + data.draw(st.integers(0, 2)) :]
    )
    try:
        result = loads(damaged)
    except ParseError as error:
        result = error.message
    assert same(loads(dumps(result).encode()), result)


def test_a_pointer_is_found_past_brackets_and_quotes_inside_strings():
    text = '{"a": "[{\\"",\r\n "b": [{}, [], {"c": [true,\r\n   2]}]}'
    found = locate(text, [("b", 2, "c", 1), ("b", 9)])
    assert found == {
        (): (1, 1),
        ("b",): (2, 2),
        ("b", 2): (2, 16),
        ("b", 2, "c"): (2, 17),
        ("b", 2, "c", 1): (3, 4),
    }


def test_a_model_keeps_its_decimals():
    from fhir.resources.R4B.basic import Basic

    extension = {"url": "urn:x", "valueQuantity": {"value": Decimal("1.50")}}
    resource = as_resource(Basic(code={"text": "a"}, extension=[extension]))
    assert resource["resourceType"] == "Basic"
    assert dumps(resource["extension"][0]["valueQuantity"]) == '{"value":1.50}'


@pytest.mark.parametrize(
    "blank", "\u034f\u115f\u3164\uffa0\u17b4\u180b\ufe0f\U000e0100\u2800\U000e0002"
)
def test_characters_that_draw_as_nothing_are_spelt_out(blank):
    assert visible(blank) == f"<U+{ord(blank):04X}>"


def test_characters_that_hide_or_reorder_text_are_spelt_out():
    assert visible("Zoë\x1b[2J\u202e10\u200b\n→") == "Zoë<U+001B>[2J<U+202E>10<U+200B>\\n→"


@pytest.mark.parametrize("noise", ["]", "[", "}{", '"]', "\\", '\\"]', "", "é]"])
def test_brackets_and_quotes_in_strings_do_not_count_as_nesting(noise):
    def nested(depth):
        value = noise
        for level in range(depth):
            value = [noise, value, noise] if level % 2 else {noise: value}
        return value

    assert loads(dumps(nested(MAX_DEPTH))) == nested(MAX_DEPTH)
    with pytest.raises(ParseError, match="deeper than the limit"):
        loads(dumps(nested(MAX_DEPTH + 1)))


@pytest.mark.parametrize(
    ("given", "written"),
    [(".50", "0.50"), ("5.", "5"), ("+1.0", "1.0"), ("007", "7"), (" 1_0 ", "10"), ("1e2", "1e2")],
)
def test_a_number_is_always_written_as_json(given, written):
    assert dumps([Number(given)]) == f"[{written}]"


@pytest.mark.parametrize("given", ["NaN", "Infinity", "-inf"])
def test_what_is_no_number_is_refused(given):
    with pytest.raises(ValueError, match="not a number"):
        Number(given)


@pytest.mark.parametrize("text", ["[" * 100_000, '{"a":' * 101 + "1" + "}" * 101, "[" * 101 + "?"])
def test_deep_text_is_refused_before_it_is_parsed(text, monkeypatch):
    monkeypatch.setattr("fhir_proposals.fhir.jsonio._DECODER", None)
    with pytest.raises(ParseError) as refusal:
        loads(text)
    assert refusal.value.rule == "too-deep"


def test_long_shallow_text_that_is_cut_short_is_not_called_deep():
    with pytest.raises(ParseError, match="ends before"):
        loads("[" + '["[[", {}],' * 200)


@given(st.data(), st.sampled_from([None, 0, 2]))
def test_each_pointer_is_located_where_its_key_or_item_starts(data, indent):
    keys = st.sampled_from(["a", "", 'q"\\', "[,", "é"])
    value = data.draw(
        st.recursive(
            keys | st.integers(), lambda v: st.lists(v) | st.dictionaries(keys, v), max_leaves=8
        )
    )

    def starts(item, pointer):
        for step, inner in item.items() if isinstance(item, dict) else enumerate(item):
            yield (*pointer, step), dumps(step) if isinstance(item, dict) else dumps(inner)[0]
            if isinstance(inner, dict | list):
                yield from starts(inner, (*pointer, step))

    text, expected = dumps([value], indent=indent), dict(starts([value], ()))
    found = locate(text, [*expected, (0, "absent"), (0, 99)])
    assert found.keys() == {(), *expected}
    for pointer, start in expected.items():
        line, column = found[pointer]
        assert text.split("\n")[line - 1][column - 1 :].startswith(start)


@pytest.mark.parametrize("junk", [', "a"', '{"\\x": ', '"\\q" ', "]] x, y"])
def test_deep_text_that_is_no_json_is_refused_too(junk):
    with pytest.raises(ParseError):
        loads(junk + "[" * 200)
