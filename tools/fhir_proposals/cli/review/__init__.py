"""The commands of the lifecycle.

They call `fhir_proposals.review` as `lifecycle`. It loads a name only when that is used, so
`--help` stays quick as long as annotations are quoted.
"""
