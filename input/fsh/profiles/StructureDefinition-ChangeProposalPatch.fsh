// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalPatch
Parent: Parameters
Id: ChangeProposalPatch
Title: "Change proposal patch"
Description: "A FHIRPath Patch with no part missing, repeated or to spare."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPatch"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Servers differ in what they do with a missing, repeated or surplus part. A patch that has none means the same to the reviewer's view and to whatever executes it."
* . obeys cpp-operation and cpp-type and cpp-path and cpp-content and cpp-plain and cpp-add and cpp-insert and cpp-delete and cpp-replace and cpp-move
* . ^short = "Change proposal patch"
* implicitRules ..0
* parameter 1.. MS
* parameter ^short = "An operation. They run in order"

Invariant: cpp-operation
Description: "Every parameter of a patch is named \"operation\"."
Severity: #error
* requirements = "A server may skip any other parameter, so the reviewer would see a change that is never made."
* expression = "parameter.all(name.all($this = 'operation'))"

Invariant: cpp-type
Description: "An operation has one type, which is the code add, insert, delete, replace or move."
Severity: #error
* requirements = "The type decides what the other parts mean."
* expression = "parameter.all(part.where(name = 'type').count() = 1 and part.where(name = 'type').value.ofType(code) .where($this in ('add' | 'insert' | 'delete' | 'replace' | 'move')).exists())"

Invariant: cpp-path
Description: "An operation has one path, which is a string."
Severity: #error
* requirements = "With two, the view could show one while the server follows the other."
* expression = "parameter.all(part.where(name = 'path').count() = 1 and part.where(name = 'path').value.where($this is string).exists())"

Invariant: cpp-content
Description: "Each part, at any depth, has exactly one of a value, a resource, or parts of its own."
Severity: #error
* requirements = "Otherwise it does not say what to write. R4 has the same rule, but HL7's validator stops applying it to parts once Parameters has a profile."
* expression = "parameter.part.all(iif(part.exists(), value.empty() and resource.empty(), value.exists() xor resource.exists()) and repeat(part).all(iif(part.exists(), value.empty() and resource.empty(), value.exists() xor resource.exists())))"

Invariant: cpp-plain
Description: "A patch has no modifier extension, and only the value that it writes may have extensions."
Severity: #error
* requirements = "An extension can stand in for a path or an index, which then seems present and says nothing. A server that applies the patch would ignore a modifier."
* expression = "parameter.all(modifierExtension.empty() and repeat(part).modifierExtension.empty() and part.where(name != 'value').value.extension.empty())"

Invariant: cpp-add
Description: "Beside its type and path, an add has exactly a name and a value."
Severity: #error
* requirements = "The path selects the parent, so only the name says what is added."
* expression = "parameter.where(part.where(name = 'type').value.ofType(code) = 'add').all(part.where(name != 'type' and name != 'path').count() = 2 and part.where(name = 'name').value.where($this is string).exists() and part.where(name = 'value').exists())"

Invariant: cpp-insert
Description: "Beside its type and path, an insert has exactly a value and an index that is not negative."
Severity: #error
* requirements = "Without a position, each server would pick its own."
* expression = "parameter.where(part.where(name = 'type').value.ofType(code) = 'insert').all(part.where(name != 'type' and name != 'path').count() = 2 and part.where(name = 'index').value.where($this is integer).where($this >= 0).exists() and part.where(name = 'value').exists())"

Invariant: cpp-delete
Description: "A delete has only a type and a path."
Severity: #error
* requirements = "A value looks like a condition on what is deleted, but servers ignore it."
* expression = "parameter.where(part.where(name = 'type').value.ofType(code) = 'delete').all(part.where(name != 'type' and name != 'path').count() = 0)"

Invariant: cpp-replace
Description: "Beside its type and path, a replace has exactly a value."
Severity: #error
* requirements = "With no value or with two, what would be written is up to the server."
* expression = "parameter.where(part.where(name = 'type').value.ofType(code) = 'replace').all(part.where(name != 'type' and name != 'path').count() = 1 and part.where(name = 'value').exists())"

Invariant: cpp-move
Description: "Beside its type and path, a move has exactly a source and a destination that are not negative."
Severity: #error
* requirements = "The order of a list can carry meaning, as in a tapering dose."
* expression = "parameter.where(part.where(name = 'type').value.ofType(code) = 'move').all(part.where(name != 'type' and name != 'path').count() = 2 and part.where(name = 'source').value.where($this is integer).where($this >= 0).exists() and part.where(name = 'destination').value.where($this is integer).where($this >= 0).exists())"
