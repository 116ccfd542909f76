base: Bundle
title: Change proposal
description: A transaction that waits in storage, unexecuted, for a person's approval.
purpose: >-
  A reviewer can only approve what is certain. This profile takes out of FHIR's transaction
  everything whose effect is decided at execution, so that each entry names one resource, one
  version of it, and one change.

# Some expressions say toString() of what is a string already. fhirpathpy takes the extensions of a
# primitive for a second value, and would otherwise raise an error on it.
elements:
  Bundle.meta:
    short: What the proposal says about itself
  Bundle.meta.extension:summary:
    support: true
    extension: proposal-summary
    card: 0..1
    short: What it would change (required by cp-summary)
  Bundle.meta.extension:reason: {extension: proposal-reason, card: 0..1, support: true}
  Bundle.meta.extension:evidence: {extension: proposal-evidence, card: 0..*, support: true}
  Bundle.meta.extension:replaces: {extension: proposal-replaces, card: 0..*, support: true}
  Bundle.meta.extension:author: {extension: proposal-author, card: 0..1, support: true}
  Bundle.meta.security:
    support: true
    short: The labels of what it touches, and AIAST if AI took part
  Bundle.implicitRules: {card: 0..0}
  Bundle.identifier:
    support: true
    short: Names the proposal, through all its versions
  Bundle.type: {pattern: transaction, short: transaction}
  Bundle.entry:
    support: true
    card: 1..*
    slice-by: request.method
    short: One create, patch or delete
  Bundle.entry.extension:intent: {extension: entry-intent, card: 0..1, support: true}
  Bundle.entry.extension:group: {extension: entry-group, card: 0..1}
  Bundle.entry.extension:expectedValue: {extension: entry-expected-value, card: 0..*}
  Bundle.entry.modifierExtension: {card: 0..0}
  Bundle.entry.fullUrl:
    support: true
    short: A urn:uuid of its own (required by cp-fullurl)
  Bundle.entry.resource:
    support: true
    short: The resource to create, or the patch
  Bundle.entry.request:
    short: What to do, and to what
  Bundle.entry.request.modifierExtension: {card: 0..0}
  Bundle.entry.request.method:
    support: true
    short: POST | PATCH | DELETE
  Bundle.entry.request.url:
    support: true
    short: Type for a POST, otherwise Type/id
  Bundle.entry.request.ifNoneMatch: {card: 0..0}
  Bundle.entry.request.ifModifiedSince: {card: 0..0}
  Bundle.entry.request.ifMatch:
    support: true
    short: The pin, which is the version that the author read
  Bundle.entry.request.ifNoneExist:
    support: true
    short: Makes a create safe to replay
  Bundle.entry:patch:
    card: 0..*
    short: A change to one existing resource
    support: true
  Bundle.entry:patch.resource: {profile: ChangeProposalPatch, support: true}
  Bundle.entry:patch.request: {card: 1..1}
  Bundle.entry:patch.request.method: {pattern: PATCH, support: true}

rules:
  cp-summary:
    severity: error
    sentence: A proposal has a summary.
    reason: A work queue shows the summary, and the Task takes its description from it.
    hint: Add the extension ${SD}/proposal-summary to Bundle.meta, with a valueString.
    expression: meta.extension.where(url = '${SD}/proposal-summary').exists()
    example: The summary is missing.

  cp-method:
    context: Bundle.entry.request
    severity: error
    sentence: An entry is a POST, a PATCH or a DELETE.
    reason: >-
      A PUT resubmits every field, so it hides the one that was meant and undoes other people's
      edits. A read changes nothing, so there is nothing to approve.
    hint: Write an update as a PATCH of the fields that change, and a create as a POST.
    expression: method.all($this = 'POST' or $this = 'PATCH' or $this = 'DELETE')
    example: The goal is updated with a PUT.

  cp-url:
    context: Bundle.entry.request
    severity: error
    sentence: The URL of a POST is exactly a type, and that of a PATCH or DELETE is exactly Type/id.
    reason: >-
      A query picks its targets at execution, an operation can do anything, and an absolute URL or
      an id of dots leads somewhere else. In each case the reviewer cannot know what would be written.
    hint: Write "ServiceRequest" or "Goal/123", with no base, query, operation or version.
    expression: >-
      iif(method = 'POST', url.all(matches('^${type}$')), url.all(matches('^${type}/${id}$')))
      and url.all(matches('[^!-~]|/[.]{1,2}$').not())
    example: The DELETE picks its targets with a search.

  cp-pin:
    context: Bundle.entry.request
    severity: error
    sentence: A PATCH or DELETE pins the one version that its author read.
    reason: >-
      The pin says what the author saw. Without it nobody can tell whether the record has changed
      since, or what the old value was.
    hint: 'Add "ifMatch": "W/\"<versionId>\"".'
    expression: >-
      method.where($this = 'PATCH' or $this = 'DELETE').empty()
      or ifMatch.select(toString()).where(matches('^W/"${id}"$') and ${printable}).exists()
    example: The PATCH has no ifMatch.

  cp-precondition:
    context: Bundle.entry.request
    severity: error
    sentence: A POST has no ifMatch, and only a POST has ifNoneExist.
    reason: Servers disagree on a condition that does not fit its method, and most ignore it.
    hint: Remove the condition that does not belong to this method.
    expression: iif(method = 'POST', ifMatch.empty(), ifNoneExist.empty())
    example: The POST has an ifMatch.

  cp-request-plain:
    context: Bundle.entry.request
    severity: error
    sentence: A request's method, url, ifMatch and ifNoneExist have no extensions.
    reason: An extension can stand in for the value, so that a pin would seem present and pin nothing.
    hint: Remove _method, _url, _ifMatch and _ifNoneExist.
    expression: >-
      method.extension.empty() and url.extension.empty()
      and ifMatch.extension.empty() and ifNoneExist.extension.empty()
    example: The pin carries an extension.

  cp-fullurl:
    context: Bundle.entry
    severity: error
    sentence: Every entry has a fullUrl that is a urn:uuid.
    reason: >-
      It names the entry before anything has an id. HL7's validator also refuses a relative
      reference in an entry that has no fullUrl.
    hint: 'Add "fullUrl": "urn:uuid:<a new UUID in lower case>", to patches and deletes too.'
    expression: >-
      fullUrl.where(length() = 45
      and matches('^urn:uuid:[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}')).exists()
    example: The entry has no fullUrl.

  cp-create-type:
    context: Bundle.entry
    severity: error
    sentence: A POST carries a resource of the type in its URL.
    reason: Otherwise policy could judge one type while the server creates another.
    hint: Give the entry a resource, and make request.url its resourceType.
    expression: >-
      request.where(method = 'POST').empty()
      or (resource.type().name = request.url).where($this).exists()
      or request.url.where(matches('^${type}$') and ${printable}).empty()
    example: A ServiceRequest is posted to Observation.

  cp-patch-body:
    context: Bundle.entry
    severity: error
    sentence: A PATCH carries a FHIRPath Patch, which is a Parameters resource.
    reason: >-
      JSON Patch picks a list item by its position, so after an edit by someone else it changes the
      wrong one without complaint.
    hint: Replace the resource with Parameters that hold the operations.
    expression: request.where(method = 'PATCH').empty() or resource.ofType(Parameters).exists()
    example: The PATCH has no resource.

  cp-delete-body:
    context: Bundle.entry
    severity: error
    sentence: A DELETE carries no resource.
    reason: A reviewer could take it for the resource that is to be deleted, though the server ignores it.
    hint: Remove the entry's resource.
    expression: resource.empty() or request.where(method = 'DELETE').empty()
    example: The DELETE carries a copy of its target.

  cp-if-none-exist:
    context: Bundle.entry
    severity: error
    sentence: ifNoneExist searches for exactly one identifier, which the resource carries.
    reason: >-
      It is there to recognise a replay. Any wider search could match someone else's resource, and
      the approved create would silently not happen.
    hint: >-
      Write identifier=<system>|<value>, unencoded, for one of the resource's identifiers. Both may
      hold only letters, digits and . _ ~ : / @ -
    expression: >-
      request.ifNoneExist.empty() or request.where(method = 'POST').empty() or resource.empty()
      or (request.ifNoneExist.where(matches('^identifier=[A-Za-z0-9._~:/@-]+[|][A-Za-z0-9._~:/@-]+$')
      and ${printable}) in resource.identifier.select('identifier=' + system + '|' + value))
      .where($this).exists()
    example: The create is conditional on a search by patient and code.

  cp-hidden-reference:
    context: Bundle.entry
    severity: error
    sentence: In a patch's value, a urn:uuid or a search is never written as a plain string.
    reason: >-
      Outside a Reference it escapes the rules on references, and the grouping of entries. Some
      servers resolve it there and others do not.
    hint: Give the whole Reference as a valueReference, and end the path at the Reference.
    expression: >-
      resource.ofType(Parameters).parameter.part.where(name = 'value')
      .all(descendants().where($this is string or $this is uri).${resolved-later}.count()
      = descendants().ofType(Reference).reference.${resolved-later}.count())
    example: The patch writes a urn:uuid as a valueString.

  cp-fullurl-distinct:
    severity: error
    sentence: No two entries have the same fullUrl.
    reason: >-
      A reference to it would be ambiguous. R4's own rule lets it repeat if the resources'
      versions differ.
    hint: Give each entry a new UUID.
    distinct: entry.fullUrl
    example: Two creates share a fullUrl, and differ in meta.versionId to get past R4's rule.

  cp-one-entry:
    severity: error
    sentence: No two entries have the same target.
    reason: FHIR fails a transaction that names a resource twice, and both entries could not hold their pin.
    hint: Put all the operations on one resource in one PATCH.
    distinct: entry.request.where(method != 'POST').url
    example: One goal is both patched and deleted.

  cp-one-create:
    severity: error
    sentence: No two creates of one type have the same ifNoneExist.
    reason: The second would be taken for a replay of the first, and be dropped or refused.
    hint: Give each resource an identifier of its own.
    expression: entry.request.where(ifNoneExist.exists()).select(url & '?' & ifNoneExist).isDistinct()
    example: Two orders share the identifier that guards them against replay.

  cp-reference:
    severity: error
    sentence: A urn:uuid reference names a POST entry of this proposal.
    reason: A server rewrites only those. Any other would be stored as a reference to nothing.
    hint: Use the fullUrl of the POST that you mean. Name a resource that already exists as Type/id.
    each: ${references}.where(toString().startsWith('urn:uuid:'))
    holds: $this in %resource.entry.where(request.method = 'POST').fullUrl
    example: The order refers to a urn:uuid that no entry has.

  cp-conditional-reference:
    severity: error
    sentence: No reference is a search.
    reason: It is resolved at execution, so it may come to name a patient whom the reviewer never saw.
    hint: Run the search while drafting, and write the result as Type/id.
    none: ${references}.where(toString().contains('?'))
    example: The order finds its patient by a search.

  cp-reason:
    severity: warning
    sentence: A proposal should give its reason.
    reason: A reviewer judges a change by its purpose, which the diff cannot show.
    hint: Add the extension ${SD}/proposal-reason to Bundle.meta, with a valueString.
    expression: meta.extension.where(url = '${SD}/proposal-reason').exists()
    example: The reason is missing.

  cp-evidence:
    severity: warning
    sentence: A proposal should point at its evidence.
    reason: A reviewer who can see the source can catch a misreading, or an instruction planted in it.
    hint: Add the extension ${SD}/proposal-evidence to Bundle.meta, with a valueUri such as "Encounter/123".
    expression: meta.extension.where(url = '${SD}/proposal-evidence').exists()
    example: No evidence is given.

  cp-identifier:
    severity: warning
    sentence: A proposal should have an identifier, with a system and a value.
    reason: It lets a proposal that is submitted twice be recognised, and queued once.
    hint: Add Bundle.identifier, with a system and a value that no other proposal has.
    expression: identifier.system.exists() and identifier.value.exists()
    example: The Bundle has no identifier.

  cp-intent:
    context: Bundle.entry
    severity: warning
    sentence: Each entry should have a line that says what it changes.
    reason: An entry without one is easily overlooked beside those that have one.
    hint: Add the extension ${SD}/entry-intent to the entry, with a valueString.
    expression: extension.where(url = '${SD}/entry-intent').exists()
    example: The entry has no intent.

  cp-replay:
    context: Bundle.entry.request
    severity: warning
    sentence: A POST should be conditional on an identifier that belongs to this proposal.
    reason: It lets anyone see that this create has already happened, even without the review's records.
    hint: 'Give the resource a new identifier, and add "ifNoneExist": "identifier=<system>|<value>".'
    expression: ifNoneExist.exists() or method.where($this = 'POST').empty()
    example: The create has no ifNoneExist.

  # FHIRPath cannot state the rest, so a validator that only loads the package does not check them.

  cp-target-type:
    context: Bundle.entry.request
    severity: error
    sentence: The target of a PATCH or DELETE is of a resource type that R4 has.
    reason: A target of a misspelt type is never found, so its deletion would look already done.
    hint: Check the spelling and the capitals of the type in request.url.
    example: The DELETE names the type Flags.

  cp-patch-path:
    context: Bundle.entry.resource
    severity: error
    sentence: A patch's path is valid FHIRPath, and names elements that its target's type has.
    reason: A wrong path matches nothing. Some servers then report success and change nothing.
    hint: Name a choice element without its type, as in dose.ofType(Quantity) for doseQuantity.
    example: The path says doseQuantity, which is a JSON key and not an element.

  cp-core-path:
    context: Bundle.entry.resource
    severity: warning
    sentence: A patch's path should keep to the Core subset of FHIRPath.
    reason: Only that subset is sure to be evaluated by every Review host.
    hint: Use names, [index], ofType(), and where() with tests of =, exists() or empty() joined by "and".
    example: The path picks an item with first().

  cp-patch-value:
    context: Bundle.entry.resource
    severity: error
    sentence: A patch's value has a type that the element allows.
    reason: A server would refuse it after approval, or convert it in a way that nobody reviewed.
    hint: Use the value[x] of the element's type, such as valueDecimal for a Quantity's value.
    example: A string is put into a decimal.

  cp-pointer:
    severity: error
    sentence: Outside an entry's resource, a proposal points at a resource with a uri, never a relative Reference.
    reason: >-
      In a Bundle, a relative Reference is resolved against its entry's fullUrl. Outside the
      entries' resources it has no base, and HL7's validator refuses it.
    hint: 'Write "valueUri": "Type/id" in place of valueReference.'
    example: The evidence is a valueReference.

  cp-extension-url:
    severity: error
    sentence: An extension that is named like one of this guide's has this guide's URL.
    reason: With another base it is a different extension, which no Review host would show.
    hint: Start the URL with ${SD}/.
    example: The entry's group has a URL with another base.

  cp-expected-json:
    context: Bundle.entry
    severity: error
    sentence: An expected value is JSON text.
    reason: It is compared with what the path selects now, so it has to be read the same way everywhere.
    hint: 'Write the element as JSON inside the string: "10" for a number, "\"active\"" for a code.'
    example: The expected text lacks its quotation marks.
