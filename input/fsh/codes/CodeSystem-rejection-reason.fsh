// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: RejectionReasonCodes
Id: rejection-reason
Title: "Rejection reason"
Description: "Why a reviewer declined a proposal, in terms that tell its author what to do better."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/rejection-reason"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/rejection-reason"
* ^content = #complete
* ^count = 12
* #clinically-inappropriate "Clinically inappropriate" "The facts are right, but this is not the care that the patient should have."
* #incorrect-content "Incorrect content" "The intention is right, but a value, code, unit or date is wrong."
* #wrong-patient "Wrong patient" "The changes, or their evidence, belong to someone else."
* #unsupported-by-evidence "Not supported by the evidence" "The evidence is missing, or does not say what the proposal claims."
* #duplicate "Duplicate" "The same thing is already ordered, recorded or proposed."
* #no-longer-needed "No longer needed" "Events have overtaken it."
* #incomplete "Incomplete" "Something that must go with these changes is missing."
* #patient-preference "Patient preference" "The patient, or someone who decides for them, does not want it."
* #safety-concern "Safety concern" "It risks harm, such as from an allergy, an interaction or a contraindication."
* #suspected-manipulation "Suspected manipulation" "It seems to follow instructions planted in something that its author read."
* #outside-my-authority "Outside the reviewer's authority" "The reviewer may not decide on it, and could not pass it on."
* #other "Other" "Another reason, which the text gives."
