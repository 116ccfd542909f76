// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Parameters-patch-operations
InstanceOf: Parameters
Usage: #example
* id = "patch-operations"
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #add
  * part[1]
    * name = "path"
    * valueString = "Patient"
  * part[2]
    * name = "name"
    * valueString = "communication"
  * part[3]
    * name = "value"
    * part[0]
      * name = "language"
      * valueCodeableConcept = urn:ietf:bcp:47#en "English"
    * part[1]
      * name = "preferred"
      * valueBoolean = true
* parameter[1]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #insert
  * part[1]
    * name = "path"
    * valueString = "Patient.telecom"
  * part[2]
    * name = "index"
    * valueInteger = 2
  * part[3]
    * name = "value"
    * valueContactPoint
      * system = #phone
      * value = "202-555-0109"
      * use = #work
* parameter[2]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #delete
  * part[1]
    * name = "path"
    * valueString = "Patient.telecom.where(use = 'home')"
* parameter[3]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "Patient.telecom.where(system = 'phone' and use = 'mobile').value"
  * part[2]
    * name = "value"
    * valueString = "202-555-0178"
* parameter[4]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #move
  * part[1]
    * name = "path"
    * valueString = "Patient.telecom"
  * part[2]
    * name = "source"
    * valueInteger = 1
  * part[3]
    * name = "destination"
    * valueInteger = 0
