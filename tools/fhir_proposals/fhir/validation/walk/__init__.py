"""The walk over a resource, which checks its JSON form and calls every other check."""
