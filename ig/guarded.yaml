# What must not have changed for a patch to be rebased. The drift classifier reads this, and the
# guide's table is made from it. Each name is a top-level element, without its [x].

# Guarded in each type that has them.
every-type:
  [status, contained,
   subject, patient, beneficiary, for, individual,
   code, type, focus, medication, vaccineCode, substance, device, product, item, serviceType,
   questionnaire, bodySite, specimen, value, component]

by-type:
  Appointment: [start, end, slot]
  Communication: [payload]
  CommunicationRequest: [payload]
  Coverage: [payor, subscriber]
  DocumentReference: [content]
  FamilyMemberHistory: [relationship]
  Goal: [description]
  Observation: [effective]
  Patient: [identifier, name, birthDate, gender]
  Person: [identifier, name, birthDate, gender]
  Practitioner: [identifier, name, birthDate, gender]
  RelatedPerson: [identifier, name, birthDate, gender]
  Task: [description]

# R4 marks the `use` of these as a modifier, but it modifies only that one name or address.
self-qualifying: [Address, ContactPoint, HumanName, Identifier]

# A patch that changes one of these elements, to one of the values if any are listed, vouches for
# the whole record. Everything but the commentary is then guarded.
vouching:
  - {element: status, values: [active, final]}
  - {element: docStatus, values: [final]}
  - {element: intent, values: [order]}
  - {type: AllergyIntolerance, element: clinicalStatus}
  - {type: AllergyIntolerance, element: verificationStatus}

commentary: [meta, text, note]
