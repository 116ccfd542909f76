base: Parameters
title: Change proposal patch
description: A FHIRPath Patch with no part missing, repeated or to spare.
purpose: >-
  Servers differ in what they do with a missing, repeated or surplus part. A patch that has none
  means the same to the reviewer's view and to whatever executes it.

# A constraint on Parameters.parameter would apply to every part too, since a part reuses its
# definition. So the rules are on the root.
elements:
  Parameters.implicitRules: {card: 0..0}
  Parameters.parameter:
    card: 1..*
    short: An operation. They run in order
    support: true

rules:
  cpp-operation:
    severity: error
    sentence: Every parameter of a patch is named "operation".
    reason: A server may skip any other parameter, so the reviewer would see a change that is never made.
    hint: Name the parameter "operation", and describe the change in its parts.
    each: parameter
    holds: name.all($this = 'operation')
    example: The parameter is named "replace".

  cpp-type:
    severity: error
    sentence: An operation has one type, which is the code add, insert, delete, replace or move.
    reason: The type decides what the other parts mean.
    hint: 'Give it one part such as {"name": "type", "valueCode": "replace"}.'
    each: parameter
    holds: >-
      part.where(name = 'type').count() = 1 and part.where(name = 'type').value.ofType(code)
      .where($this in ('add' | 'insert' | 'delete' | 'replace' | 'move')).exists()
    example: The type is "remove", as JSON Patch would say.

  cpp-path:
    severity: error
    sentence: An operation has one path, which is a string.
    reason: With two, the view could show one while the server follows the other.
    hint: 'Give it one part such as {"name": "path", "valueString": "Goal.lifecycleStatus"}.'
    each: parameter
    holds: >-
      part.where(name = 'path').count() = 1
      and part.where(name = 'path').value.where($this is string).exists()
    example: The operation has no path.

  cpp-content:
    severity: error
    sentence: Each part, at any depth, has exactly one of a value, a resource, or parts of its own.
    reason: >-
      Otherwise it does not say what to write. R4 has the same rule, but HL7's validator stops
      applying it to parts once Parameters has a profile.
    hint: Give the part a value[x], or nested parts for a backbone element, and not both.
    each: parameter.part
    holds: ${one-content} and repeat(part).all(${one-content})
    example: The part named "value" is empty.

  cpp-plain:
    severity: error
    sentence: A patch has no modifier extension, and only the value that it writes may have extensions.
    reason: >-
      An extension can stand in for a path or an index, which then seems present and says nothing.
      A server that applies the patch would ignore a modifier.
    hint: Remove modifierExtension, and any _valueString, _valueCode or _valueInteger outside the part "value".
    each: parameter
    holds: >-
      modifierExtension.empty() and repeat(part).modifierExtension.empty()
      and part.where(name != 'value').value.extension.empty()
    example: The path carries an extension.

  cpp-add:
    severity: error
    sentence: Beside its type and path, an add has exactly a name and a value.
    reason: The path selects the parent, so only the name says what is added.
    hint: End the path at the parent, and give the new element's name as a valueString in the part "name".
    each: parameter.where(part.where(name = 'type').value.ofType(code) = 'add')
    holds: >-
      part.where(name != 'type' and name != 'path').count() = 2
      and part.where(name = 'name').value.where($this is string).exists()
      and part.where(name = 'value').exists()
    example: The add does not name the new element.

  cpp-insert:
    severity: error
    sentence: Beside its type and path, an insert has exactly a value and an index that is not negative.
    reason: Without a position, each server would pick its own.
    hint: Give the position, from 0, as a valueInteger in the part "index". To append, use an add.
    each: parameter.where(part.where(name = 'type').value.ofType(code) = 'insert')
    holds: >-
      part.where(name != 'type' and name != 'path').count() = 2
      and part.where(name = 'index').value.where($this is integer).where($this >= 0).exists()
      and part.where(name = 'value').exists()
    example: The insert has no index.

  cpp-delete:
    severity: error
    sentence: A delete has only a type and a path.
    reason: A value looks like a condition on what is deleted, but servers ignore it.
    hint: Remove the other parts. To delete only a certain value, say so in the path with where().
    each: parameter.where(part.where(name = 'type').value.ofType(code) = 'delete')
    holds: >-
      part.where(name != 'type' and name != 'path').count() = 0
    example: The delete has a value.

  cpp-replace:
    severity: error
    sentence: Beside its type and path, a replace has exactly a value.
    reason: With no value or with two, what would be written is up to the server.
    hint: Give the new content in one part named "value". To remove the element, use a delete.
    each: parameter.where(part.where(name = 'type').value.ofType(code) = 'replace')
    holds: >-
      part.where(name != 'type' and name != 'path').count() = 1
      and part.where(name = 'value').exists()
    example: The replace has no value.

  cpp-move:
    severity: error
    sentence: Beside its type and path, a move has exactly a source and a destination that are not negative.
    reason: The order of a list can carry meaning, as in a tapering dose.
    hint: Give both positions, from 0, as valueInteger in the parts "source" and "destination".
    each: parameter.where(part.where(name = 'type').value.ofType(code) = 'move')
    holds: >-
      part.where(name != 'type' and name != 'path').count() = 2
      and part.where(name = 'source').value.where($this is integer).where($this >= 0).exists()
      and part.where(name = 'destination').value.where($this is integer).where($this >= 0).exists()
    example: The move has no destination.
