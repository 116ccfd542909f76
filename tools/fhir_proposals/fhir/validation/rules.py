"""The validator's own rules. The manual's page of checks is written from this table."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

from fhir_proposals.fhir.issues import Severity


class BuiltInRule(NamedTuple):
    """A check that the validator makes in code. An invariant is reported under its own key."""

    id: str
    severity: Severity
    code: str
    """A code of FHIR's issue-type."""
    summary: str
    """What must be so, in Markdown."""
    hint: str
    """The fix, where the check has nothing more exact to offer."""
    topic: str


# A topic is followed by its rules. A rule is its id, severity and code, then what must be so, then
# the hint.
_TABLE = """
# The form of JSON

resource-type error structure
  A resource names one of R4's resource types in `resourceType`.
  > Set "resourceType" to a type of FHIR R4.

unknown-element error structure
  Every key is an element of its type.
  > Remove it, or carry the data in an extension.

json-type error structure
  An element that can repeat is an array, and no other is. A complex element is an object.
  > Write it as an object, in { }.

empty error structure
  There is no empty array, and no `null` except to line a primitive up with its `_` sibling.
  > Leave the element out.

ele-1 error invariant
  Every element has a value or children besides its `id`. For a complex element that has only an
  `id` this is a warning.
  > Give it content, or leave it out.

choice error structure
  A choice element has one of its types.
  > Keep one of them.

primitive error value
  A primitive has the JSON type and the form that R4 gives it. A date is in the calendar, and a
  time of day in a date has a zone.
  > Correct the value, or leave the element out.

absent-value warning value
  A primitive or a data type, such as a Quantity, that has a value has no `data-absent-reason` or
  `iso21090-nullFlavor` extension.
  > Remove the value, or the extension.

odd-text warning value
  Text is more than white space, and has no control or bidirectional characters.
  > Remove what cannot be seen.

duplicate-id error duplicate
  The ids of elements are distinct within a resource.
  > Give each element its own id.

# Cardinality and values

required error required
  An element or a slice occurs at least as often as its definitions require.
  > Add what is missing.

too-many error structure
  An element or a slice occurs no more often than its definitions allow.
  > Remove what is over the limit.

type error structure
  A choice or a nested resource has a type that its profiles allow.
  > Use a type that is allowed.

fixed error value
  A fixed value is matched exactly, with nothing added.
  > Use the fixed value as it is.

pattern error value
  A value has everything that its pattern has.
  > Give it what the pattern has; it may have more.

range error value
  A value is within the `minValue` and `maxValue` of its element or its question. Quantities
  are converted between UCUM units.
  > Use a value within the limit.

size error value
  A value keeps to `maxLength` and to the extensions `minLength`, `maxDecimalPlaces` and `maxSize`.
  > Use a value within the limit.

regex error value
  A value matches the `regex` extension of its element.
  > Write the value in that form.

invariant error invariant
  Each FHIRPath invariant of R4 and of the profiles is true. A breach is reported under the
  invariant's own key, such as `bdl-7`. This id itself means that the expression could not be
  evaluated.
  > Correct the expression in the profile.

# Profiles and slices

profile error structure
  A value fits one of the profiles that its element's type lists.
  > Correct the value, or load the profile.

profile-type error invalid
  A profile is for the type of resource that it is applied to.
  > Name a profile of this type of resource.

profile-unknown warning not-found
  Each profile in `meta.profile` is loaded, in the version named.
  > Load the guide that defines it.

slice-closed error structure
  Where slicing is closed, every item is in a slice.
  > Make it fit one of the slices, or remove it.

slice-ambiguous error structure
  No item is in two slices.
  > Make it fit one slice only.

slice-order error structure
  Ordered slices come in order. With `openAtEnd`, items in no slice come last.
  > Reorder the items.

slicing error processing
  A profile's discriminators can be evaluated, and tell its slices apart.
  > Correct the slicing in the profile.

# Extensions

extension-url error value
  An extension's URL is absolute and names no version. Only the parts of a complex extension have
  bare names.
  > Use the URL of the extension's definition.

extension-unknown error extension
  An extension, and each part of one, has a definition that is loaded.
  > Correct the URL, or load the guide that defines it.

extension-context error extension
  An extension is on an element that its definition allows.
  > Move it to where it is allowed.

extension-modifier error extension
  Modifier extensions are in `modifierExtension`, and no others are.
  > Move it to the other list.

# Codes

binding error code-invalid
  A code is in the value set of a required binding, or of a `maxValueSet`. It is a warning
  for a Coding that lacks its system or its code, and for a media type, a currency or a language
  (but the resource's own) that is judged by its form alone.
  > Use a code from the value set.

binding-extensible warning code-invalid
  A code is in the value set of an extensible binding.
  > Use a code from the value set if one fits.

code-system error code-invalid
  A `system` is the absolute URI of a code system, and not of a value set or a supplement.
  Inside a CodeableConcept, a near miss of a well-known URI is a warning.
  > Use the code system's canonical URL.

code-unknown error code-invalid
  A code is in its code system.
  > Use a code that the system defines.

code-display error code-invalid
  A `display` is one that the code system gives the code, in any case of letters.
  > Use the code system's display, or leave it out.

unit error code-invalid
  A code of UCUM keeps to its grammar and its table of units, in the right case.
  > Write the unit as UCUM does, such as mg/dL, mm[Hg] or {tablet}, and put other wording in unit.

code-without-system warning code-invalid
  A Coding that has a code has a system.
  > Add "system".

# References and URLs

reference error value
  A reference is well formed and names one resource. In a Bundle, a relative one is inside an
  entry's resource.
  > Write Type/id, an absolute URL, a urn:uuid or #id.

reference-type error structure
  A reference is to a type that its element allows, and agrees with its own `type`. The type is
  that of the target where it is at hand, and otherwise the one in the URL. It is a
  warning for a conditional reference, a canonical URL, and a Reference that has only a `type`.
  > Point at a resource of an allowed type, or use another element.

reference-profile error structure
  A target that is at hand fits one of the element's target profiles.
  > Correct the resource that it refers to.

reference-aggregation error structure
  A target is contained, bundled or apart, as the profile requires.
  > Move the resource that it refers to.

ref-1 error invariant
  A reference to `#id` names a contained resource.
  > Correct the id, or contain the resource.

dom-3 error invariant
  A contained resource is referred to from its container, or refers to it.
  > Refer to it, or remove it.

contained-id error invalid
  Each contained resource has an id of its own.
  > Give it an id that no other contained resource has.

narrative-control error business-rule
  A narrative marks its sources and has sections by language, where a profile asks for that.
  > Give each language its own <div xml:lang="...">, or none, as the profile says.

local-link error not-found
  A canonical URL or a narrative's link of the form `#id` names something in the resource or
  its Bundle. For another URI this is a warning.
  > Correct the id.

uri error value
  A `urn:uuid:` or `urn:oid:` URI is well formed.
  > Correct the URI.

canonical error value
  A canonical URL is absolute, or is `#id`.
  > Use the whole url of the resource that it names.

url-example error value
  No URL is at a placeholder host such as `example.org`, unless example URLs are allowed.
  > Use the real URL.

url-unknown error not-found
  A URL under `http://hl7.org/fhir` names something that HL7 defines. Where example URLs are
  allowed this is mostly a warning.
  > Correct the URL, or load the guide that defines it.

# Data types and narrative

identifier error value
  An identifier's system is absolute, and a value that it declares to be a URI or a UUID is one.
  > Use an http, https or urn URI.

attachment error value
  An attachment's data can be decoded, and its size and hash are those of the data.
  > Work it out again from the data.

duplicate-label error duplicate
  A resource has each security label once.
  > Remove one.

xhtml error structure
  A narrative is one well-formed XHTML `div`, with its elements properly nested and no DOCTYPE.
  > Correct the XHTML.

txt-1 error invariant
  A narrative has only basic formatting: no scripts, forms, frames or event attributes.
  > Remove it from the narrative.

txt-2 error invariant
  A narrative has some text or an image.
  > Write the narrative, or leave out text.

xhtml-link error value
  The links and images of a narrative are valid URLs, and none is a script.
  > Correct the URL.

# Bundles

full-url error invalid
  A `fullUrl` is absolute and agrees with its resource. Only an entry of a transaction, a batch or
  their responses may lack one, and in a request only if its resource refers to no other.
  > Give the entry a "fullUrl", such as "urn:uuid:" and a new UUID.

bundle-link error invalid
  Only search results and histories have paging links, and each occurs once, as does `self`.
  > Remove the link.

bundle-reference error not-found
  A document holds what its Composition refers to, and a message its focus.
  > Add the resource as an entry.

bundle-orphan error invalid
  References join every entry of a document to its Composition. In a message this is a warning.
  > Refer to it, or remove it.

signature error invalid
  A signature in the JOSE format is a JSON Web Signature. It is not verified, as the
  result says.
  > Give the compact form of the signature, in base64.

search-result error invalid
  Each entry of a searchset has a resource that suits its `search.mode`.
  > Correct the entry.

# Definitions

definition error business-rule
  A conformance resource agrees with itself and with what it derives from or names. For example, a
  profile only narrows its base, and a code system's `count` is right.
  > Correct the definition.

expression error invalid
  The FHIRPath of an invariant, a discriminator or a search parameter parses, and names elements
  that exist. In a profile that has no snapshot yet this is a warning.
  > Correct the expression.

questionnaire error business-rule
  `enableWhen` names another item, and a derived Questionnaire keeps to its parent.
  > Name the linkId of an item outside this one.

measure-criteria error not-found
  A Measure's CQL criteria name expressions of its libraries, which are loaded. In another
  language than `text/cql` this is a warning.
  > Correct the name, or load the Library.

# Forms and reports

answer-item error structure
  Each item of a QuestionnaireResponse is in its Questionnaire, in the same place and order and with
  the same text. Only a question has answers, and only a group or an answer has items.
  > Use the linkIds and the nesting of the Questionnaire.

answer-required error required
  A required item that is enabled is answered, as often as its `minOccurs` says. Until the response
  is completed or amended this is a warning.
  > Answer it, or set the status to "in-progress".

answer-count error structure
  An item or an answer repeats only where the Questionnaire lets it, up to its `maxOccurs`.
  > Remove what is over the limit.

answer-disabled error business-rule
  An item is answered only if its `enableWhen` or its FHIRPath `enableWhenExpression` holds.
  > Remove it, or correct the answer that it depends on.

answer-type error structure
  An answer has the type of its question, and an attachment has an allowed `mimeType`. Its limits
  are reported as `range`, `size`, `regex` and `reference-type`.
  > Use the type that the question takes.

answer-option error code-invalid
  An answer is one of the question's options, or is in its value set. An open choice also takes any
  string. An exclusive option stands alone.
  > Use one of the question's options.

answer-unit error code-invalid
  A quantity is in a unit that the question's `unitOption` or `unitValueSet` allows.
  > Convert the value to a unit that is allowed.

measure-part error business-rule
  A MeasureReport has each group, population and stratifier of its Measure once, and no other. Only
  a subject list has `subjectResults`, which it needs for a `count` above 0. A list that is at hand
  is as long as its `count`.
  > Give it the code that it has in the Measure.

measure-score error business-rule
  A group has the score that its Measure's scoring calls for: a bare number from 0 to 1 for a
  proportion, a count or none for a cohort, and otherwise a value in the Measure's unit.
  > Give the score as the Measure defines it.

# Notes on the run

definition-unknown warning not-found
  The Questionnaire of a response, and the Measure of a report, is loaded or contained, and an
  answer's value set can be listed. `plan` also looks for each in the proposal and in the chart.
  > Load it, or the guide that defines it.

terminology-unchecked information informational
  Names the code systems and value sets that were needed and are not at hand.
  > Give a terminology server, or load the package that defines them.

unchecked warning not-supported
  Names anything else that could not be checked.
  > Load the guide that defines it, or check this by other means.

limit error too-costly
  Checking stops after 10,000 errors, or where content is nested too deeply.
  > Correct what was reported, and validate again.
"""


def _read(table: str) -> Iterator[BuiltInRule]:
    topic = ""
    for block in table.strip().split("\n\n"):
        if block.startswith("# "):
            topic = block[2:]
            continue
        head, *summary, hint = (line.strip() for line in block.splitlines())
        name, severity, code = head.split()
        yield BuiltInRule(name, cast(Severity, severity), code, " ".join(summary), hint[2:], topic)


RULES: Mapping[str, BuiltInRule] = {rule.id: rule for rule in _read(_TABLE)}
