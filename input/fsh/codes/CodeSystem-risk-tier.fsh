// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: RiskTierCodes
Id: risk-tier
Title: "Risk tier"
Description: "How much care a proposal's review takes. A Review host computes it from its own policy each time. A stored record can raise it, and never lower it."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier"
* ^content = #complete
* ^count = 3
* #low "Low" "A mistake would do little harm and is easily undone. One confirmation is enough."
* #medium "Medium" "A mistake could affect care. The reviewer confirms deliberately, with the diff in view."
* #high "High" "A mistake could injure the patient or lose data. The reviewer shows that they have read the diff."
