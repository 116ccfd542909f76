- id: fhir-proposals-validate
  name: Validate FHIR resources
  description: Check FHIR JSON, XML and NDJSON against R4 and the change proposals guide.
  entry: fhir-proposals validate
  language: python
  files: \.(json|xml|ndjson)$
  # One process must see every file, to compare a Task with its proposal.
  require_serial: true
