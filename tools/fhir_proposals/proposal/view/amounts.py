"""How much of a drug an order comes to, so that a slip of dose, unit or frequency stands out."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import chain

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member
from fhir_proposals.proposal.view.brief import brief, is_as_needed
from fhir_proposals.proposal.view.dosage_check import dosage_flags, doses_in, frequency_of
from fhir_proposals.proposal.view.dosage_text import strength_in
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.units import COUNT, as_dose, quantity, ratio

_MANY_TABLETS = 10
_OVER = Fraction(1001, 1000)
_LEAST_TABLET = Fraction(1, 4)


def daily_factor(
    old: list[Resource], old_drug: str, new: list[Resource], new_drug: str
) -> Fraction | None:
    """How many times as much a day the new dosages give, each at its most. None if unknown."""
    before, after = (
        [_daily_amount(dosage, strength_in(drug)) for dosage in dosages]
        for dosages, drug in ((old, old_drug), (new, new_drug))
    )
    unit = before[0] if before else None
    totals = []
    for dosages, amounts in ((old, before), (new, after)):
        # Dosages with one sequence number run together. The others are the steps of a course.
        steps: dict[str, Fraction] = {}
        for dosage, amount in zip(dosages, amounts, strict=True):
            if (share := ratio(amount, unit) if amount and unit else None) is None:
                return None
            step = str(dosage.get("sequence"))
            steps[step] = steps.get(step, Fraction()) + share
        totals.append(max(steps.values(), default=Fraction()))
    return totals[1] / totals[0] if totals[0] else None


def checked_dosages(
    changed: list[Resource], dosages: list[Resource], drug: str, known: dict[str, list[Flag]]
) -> list[Flag]:
    """The flags on those of a record's `dosages` that are `changed`.

    `known` keeps the answers, since most of a proposal's orders have one of a few dosages.
    """
    strength = strength_in(drug)
    if (key := repr((changed, dosages, strength))) not in known:
        checks = (
            (*_amount_flags(d, strength), *dosage_flags(d, dosages, strength)) for d in changed
        )
        known[key] = list(dict.fromkeys(chain.from_iterable(checks)))
    return known[key]


def _amount_flags(dosage: Resource, strength: Resource | None) -> Iterator[Flag]:
    """A dose that is nothing, does not suit the size of the tablet, or breaks its own limit."""
    for dose in doses_in(dosage):
        tablets = ratio(_as_mass(dose.high, strength), strength) if strength else None
        if dose.high["value"] <= 0:
            yield warning("dose-unusual", f"The dose is {dose.words}.")
        elif tablets and not _LEAST_TABLET <= tablets < _MANY_TABLETS:
            words = f"A dose of {dose.words} is {float(tablets):,.6g} tablets or capsules"
            yield warning("dose-unusual", f"{words} of {brief(strength)}.")
        limit = member(dosage, "maxDosePerAdministration")
        if _share(dose.high, limit, strength) > _OVER:
            yield warning("dose-unusual", f"The dose is over its own limit of {brief(limit)}.")
    limit = member(dosage, "maxDosePerPeriod")
    days = ratio(as_dose(member(limit, "denominator")), quantity(1, "d"))
    # What is taken as needed has such a limit because its timing alone would allow more.
    daily = _daily_amount(dosage, strength) if days and not is_as_needed(dosage) else None
    if days and daily and days * _share(daily, member(limit, "numerator"), strength) > _OVER:
        yield warning("dose-unusual", f"The doses add up to more than {brief(limit)}, the limit.")


def _share(amount: Resource, limit: Resource, strength: Resource | None) -> Fraction:
    """How much of a limit an amount takes, or 0 if they cannot be compared."""
    return ratio(_as_mass(amount, strength), _as_mass(as_dose(limit), strength)) or Fraction()


def _daily_amount(dosage: Resource, strength: Resource | None) -> Resource | None:
    doses, often = doses_in(dosage), frequency_of(member(dosage, "timing"))
    if not (doses and often):
        return None
    dose = _as_mass(doses[0].high, strength)
    return quantity(Decimal(str(dose["value"])) * often.high, dose["code"])


def _as_mass(dose: Resource, strength: Resource | None) -> Resource:
    if strength is None or dose["code"] != COUNT or not ratio(dose, quantity(1, COUNT)):
        return dose
    return quantity(dose["value"] * strength["value"], strength["code"])
