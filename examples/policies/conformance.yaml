# What `conform host` expects of a host's policy: the starter, on a Store that protects decisions.
version: 1
extends: starter
decisions-protected: true
