import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.fhirpath import FhirPathSyntaxError, compile_path, quote
from tests.fhir.fhirpath.support import values


@pytest.mark.parametrize(
    ("text", "position", "says"),
    [
        ("", 0, "Expected an expression, but found the end"),
        ("Patient.name..given", 13, "Expected a name, but found `.`"),
        ("name.where(use = 'official'", 27, "Expected `,` or `)`"),
        ("name[0", 6, "Expected `]`"),
        ("name given", 5, "Expected an operator or the end"),
        ("name.given)", 10, "Expected an operator or the end"),
        ("name.where(use = 'a)", 17, "string is never closed"),
        ("name /* why", 5, "comment is never closed"),
        ('gender = "female"', 9, "plain single quotes"),
        ("gender = \u2018female\u2019", 9, "plain single quotes"),
        ("gender\u00a0= 'a'", 6, "U+00A0"),
        ("gender == 'a'", 8, "Expected an expression"),
        (r"id.matches('\d')", 12, "is not an escape"),
        (r"'\ud800'", 0, "half a surrogate pair"),
        ("@2031-02-30", 0, "no such date"),
        ("@T25:00", 0, "no such date or time"),
        ("@31", 0, "not a date or a time"),
        ("2147483648", 0, "Add `.0`"),
        ("$that", 0, "Expected an expression"),
        ("and true", 0, "Expected an expression"),
        ("name.exits()", 5, "The function `exits` is not known. Did you mean `exists`?"),
        ("false and name.subsumes(1)", 15, "The function `subsumes` is not known"),
        ("name.`[]`(0)", 5, "is not known"),
        ("name.first(1)", 5, "`first` takes 0 arguments, not 1"),
        ("name.where()", 5, "`where` takes 1 argument, not 0"),
        ("name.where(true,)", 16, "Expected an expression"),
        ("name.ofType('HumanName')", 12, "Expected the name of a type"),
        ("name.``", 5, "Expected a name"),
    ],
)
def test_malformed_text_is_refused_with_its_position(text, position, says):
    with pytest.raises(FhirPathSyntaxError) as refusal:
        compile_path(text)
    assert refusal.value.position == position
    assert says in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("1 + 2 * 3 - 4", 3),
        ("10 - 2 - 3", 5),
        ("-2.abs()", -2),
        ("true or false and false", True),
        ("true or true xor true", False),
        ("false implies false implies false", False),
        ("1 | 2 = 1 | 2", True),
        ("1 + 1 is Integer", True),
        ("1 < 2 = true", True),
        ("'a' in 'b' | 'a' and true", True),
        ("1 // one\r\n + /* two */ 2", 3),
        ("text.div.exists() or text.where(div.exists()).exists()", False),
        (r"'\ud83d\ude00'.length()", 1),
    ],
)
def test_operators_bind_as_the_specification_orders_them(text, result):
    assert values(text) == [result]


@given(st.text())
def test_quoted_text_reads_back_as_itself(text):
    assert values(quote(text)) == [text]


def test_a_message_shows_control_characters_and_only_part_of_a_long_expression():
    with pytest.raises(FhirPathSyntaxError) as refusal:
        compile_path("name | " * 500 + "'\x1b[2J' ?")
    assert "\x1b" not in str(refusal.value)
    assert len(str(refusal.value)) < 250
