"""FHIR over HTTP: the client, probes of what a server can be trusted with, and the sandbox."""
