// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Parameters-decide-response
InstanceOf: Parameters
Usage: #example
* id = "decide-response"
* parameter[0]
  * name = "state"
  * valueCode = #applied
* parameter[1]
  * name = "decision"
  * valueReference.reference = "Provenance/decision-approve"
* parameter[2]
  * name = "written"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 0
  * part[1]
    * name = "target"
    * valueString = "MedicationRequest/lisinopril"
  * part[2]
    * name = "version"
    * valueId = "3"
* parameter[3]
  * name = "written"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 1
  * part[1]
    * name = "target"
    * valueString = "ServiceRequest/metabolic-panel"
  * part[2]
    * name = "version"
    * valueId = "1"
* parameter[4]
  * name = "written"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 2
  * part[1]
    * name = "target"
    * valueString = "Appointment/bp-review"
  * part[2]
    * name = "version"
    * valueId = "1"
* parameter[5]
  * name = "written"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 3
  * part[1]
    * name = "target"
    * valueString = "Goal/bp-goal"
  * part[2]
    * name = "version"
    * valueId = "2"
