// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: RiskTierValueSet
Id: risk-tier
Title: "Risk tier"
Description: "How much care a proposal's review takes. A Review host computes it from its own policy each time. A stored record can raise it, and never lower it."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier
