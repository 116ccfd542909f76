"""Pausing the cycle collector leaves it as it was found."""

import gc

import pytest

from fhir_proposals.fhir.collector import uncollected


def test_the_collector_is_off_during_the_call_and_on_again_even_after_an_error():
    assert uncollected(gc.isenabled)() is False
    with pytest.raises(ValueError, match="invalid literal"):
        uncollected(int)("x")
    assert gc.isenabled()


def test_an_inner_call_does_not_restart_it():
    @uncollected
    def outer():
        uncollected(list)()
        return gc.isenabled()

    assert outer() is False
