"""Read amounts and frequencies from the text of a dosage. Words are known in English only."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.view.units import COUNT, SPELLINGS, quantity, spelt_unit

LONGEST_READ = 2000
_NUMBER_WORDS = {
    "one and a half": "1.5", "one-half": "0.5", "one half": "0.5", "half": "0.5", "one": "1",
    "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
    "nine": "9", "ten": "10", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30",
    "forty": "40", "fifty": "50",
}  # fmt: skip
_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3}| 000){1,3}(?:\.\d{1,6})?(?!\d)"
_NUMBER = (
    rf"(?:(?:\d )?\d/[1-9](?!\d)|{_THOUSANDS}|\d{{1,9}}(?:[.,]\d{{1,9}})?|\.\d{{1,9}}"
    rf"|{'|'.join(_NUMBER_WORDS)})"
)
_START = r"(?<![a-z\d/])(?<!\d[.,])(?<![a-z]ty[ -])(?<!hundred )"
_RANGE = rf"{_START}(?P<low>{_NUMBER})(?: ?(?:-|\u2013|to|or) ?(?P<high>{_NUMBER}))?"
_FORM = rf"(?:{SPELLINGS[COUNT]})(?![a-z])"
_AMOUNT = re.compile(
    rf"{_RANGE}(?: \(\d+\))?(?: of)?(?: an?)?[ -]?(?P<unit>{'|'.join(SPELLINGS.values())})(?![a-z])"
    r"(?P<per>(?: ?/ ?[\d.]* ?[a-z]+\^?2?| per (?:kg|kilo\w*|m2|hour|minute|[\d.]* ?ml))*)"
)
_MASS = re.compile(
    rf"(?<![a-z\d.,])({_THOUSANDS}|\d{{1,9}}(?:[.,]\d{{1,9}})?) ?"
    rf"({'|'.join(SPELLINGS[unit] for unit in ('ug', 'mg', 'g'))})(?![a-z])"
)
_LIMIT = re.compile(
    r"\b(?:max(?:imum)?\b\.?|exceed|(?:no|not|never)(?: \w+)? more than|(?:daily )?total\b"
    r"|was\b|previously|instead of|rather than|(?:re)?check|monitor|measure your|review|weigh\b)"
    r"(?:[^.,;()]|(?<=\d)[.,](?=\d))*"
)
"""What follows these is a ceiling, a former dose or a test, and not the dose."""
_NOT_THE_DOSE = re.compile(r"\b(?:from|by|in|into|with|above|below|over|under) $")
_COUNT_BEFORE = re.compile(
    rf"{_RANGE}(?:(?P<times> ?x)| an?| (?P<form>{_FORM})(?P<link> of| ?\(| containing)?)? ?\(?$"
)
_FORM_AFTER = re.compile(rf"\)?(?: oral)? {_FORM}")

_DAYS: dict[str, Decimal | int] = {
    "min": Decimal(1) / 1440,
    "h": Decimal(1) / 24,
    "d": 1,
    "wk": 7,
    "fortnight": 14,
    "mo": 30,
}
_PERIODS = {
    "min": "minutes?|mins?", "h": "hourly|hours?|hrs?|h", "d": "daily|nightly|days?|nights?|d",
    "wk": "weekly|weeks?|wks?", "fortnight": "fortnightly|fortnight", "mo": "monthly|months?",
}  # fmt: skip
_PERIOD = rf"(?P<period>{'|'.join(_PERIODS.values())})\b"
_EVERY = (
    rf"(?:(?:every|each|q) ?(?:(?P<other>other|second) |(?P<least>{_NUMBER})"
    rf"(?: ?(?:-|\u2013|to|or) ?(?P<most>{_NUMBER}))? ?)?|(?:an?|per) |/ ?|(?=\w+ly\b))"
)
_FREQUENCY = re.compile(
    rf"(?:{_RANGE} ?(?:times?|x|(?:equally )?(?:divided )?doses)[ -]?|\b){_EVERY}{_PERIOD}"
)
_DIVIDED = re.compile(rf"\b(?:in|into) (?P<count>{_NUMBER}) (?:equal(?:ly)? )?(?:divided )?doses")
_PLAINLY = [
    (re.compile(rf"\b(?:{pattern})(?![a-z])"), plain)
    for pattern, plain in {
        "once or twice": "1-2 times",
        "once": "1 times",
        "twice": "2 times",
        "thrice": "3 times",
        r"q\.?d": "1 times a day",
        r"b\.?i\.?d|bd": "2 times a day",
        r"t\.?i\.?d|tds": "3 times a day",
        r"q\.?i\.?d|qds": "4 times a day",
        r"q\.?o\.?d|alternate days": "every other day",
        r"q\.?h\.?s": "at bedtime",
        rf"x ?({_NUMBER})(?= (?:daily|a day|per day|weekly|a week))": r"\1 times",
        r"(?:including|even)(?: on| at)? week(?:end|day)s?": "",
        "weekdays?": "mon tue wed thu fri",
        "weekends?": "sat sun",
        r"qam|mane": "morning",
        r"qpm|nocte": "night",
        rf"({_NUMBER})[ -]hourly": r"every \1 hours",
    }.items()
]
_TIMES_OF_DAY = re.compile(
    r"\b(?:(?P<morning>morning|breakfast|waking)|(?P<midday>noon|midday|lunch(?:time)?|afternoon)"
    r"|(?P<evening>evening|dinner|supper)|(?P<night>night|nightly|bed(?:time)?))s?\b"
)
_WEEKDAY = re.compile(
    r"\b(?<!the )(mon|tue|wed|thu|fri|sat|sun)(?:days?|s|sdays?|nesdays?|rsdays?|urdays?)?\b"
)
_CLOCK = r"\b(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?:\d\d\b)"
_CLOCK_TIMES = re.compile(rf"(?<!between ){_CLOCK}(?:(?:,|,? and| &) (?:at )?{_CLOCK})+")
"""A list of times, as against a span."""
_SOME_DAYS = re.compile(r"\bexcept\b|days? ?(?:to|through|-) ?\w+days?\b")
_ROUTES = re.compile(
    r"\b(?:(?P<oral>oral(?:ly)?|by mouth|po)|(?P<intravenous>intravenous(?:ly)?|iv)"
    r"|(?P<intramuscular>intramuscular(?:ly)?|im)|(?P<intrathecal>intrathecal(?:ly)?)"
    r"|(?P<subcutaneous>subcutaneous(?:ly)?|subcut|sc|under the skin)|(?P<rectal>rectal(?:ly)?)"
    r"|(?P<topical>topical(?:ly)?))\b"
)
_AS_NEEDED = re.compile(r"\b(?:prn|(?:as|when|if) (?:needed|required|necessary))\b")
_BESIDES = re.compile(r"\b(?:extra|another|additional|repeat|increase|adjust|titrate|not)\b")
_FORBIDDING = re.compile(
    r"(?:do not|don't|never|stop) (?:take|taking|give|giving|use|using) \d++(?! doses?)"
)
_COURSE = re.compile(rf"\bfor (?P<count>{_NUMBER}) (?P<unit>day|week|month)s?\b")


class Amount(NamedTuple):
    """An amount, or a range of them, in a UCUM unit."""

    words: str
    low: Resource
    high: Resource
    pieces: tuple[Decimal, Decimal] | None = None
    """For "2 tablets (500 mg)", which does not say whether that is each or in all."""

    def times(self, least: Decimal, most: Decimal) -> "Amount":
        """This amount, multiplied."""
        low, high = (
            quantity(end["value"] * by, end["code"])
            for end, by in ((self.low, least), (self.high, most))
        )
        return Amount(self.words, low, high)


class Frequency(NamedTuple):
    """How many times a day, at least and at most."""

    words: str
    low: Decimal
    high: Decimal


def amounts_in(text: str) -> Iterator[Amount]:
    """Each amount that a text gives as a dose. "Two 250 mg tablets" is 2 tablets and 500 mg."""
    text = _LIMIT.sub("", _normalised(text))
    for match in _AMOUNT.finditer(text):
        earlier = text[max(match.start() - 40, 0) : match.start()]
        code = spelt_unit(match["unit"] + match["per"])
        low, high = _ends(match)
        if match["high"] and earlier.endswith("from "):
            low = high
        elif _NOT_THE_DOSE.search(earlier):
            continue
        # A concentration is no dose, and "twenty-five" is no range.
        if code is None or code.endswith(("/mL", "/L")) or low > high:
            continue
        amount = Amount(match[0], quantity(low, code), quantity(high, code))
        counted = None if code == COUNT else _COUNT_BEFORE.search(earlier)
        form = _FORM_AFTER.match(text, match.end())
        if not (counted and (form or counted["times"] or counted["form"])):
            yield amount
        elif "(" in (counted["link"] or ""):
            yield amount._replace(pieces=_ends(counted))
        else:
            words = counted[0] + match[0] + (form[0] if form else "")
            least, most = _ends(counted)
            yield amount.times(least, most)._replace(words=words)
            yield Amount(words, quantity(least, COUNT), quantity(most, COUNT))


def strength_in(name: str) -> Resource | None:
    """How much one tablet or capsule holds, if a drug's name says so plainly."""
    name = _normalised(name)
    if "/" in name or not ("tablet" in name or "capsule" in name):
        return None
    masses = {(_number(number), spelt_unit(unit)) for number, unit in _MASS.findall(name)}
    number, unit = masses.pop() if len(masses) == 1 else (0, None)
    return quantity(number, unit) if number and unit else None


def doses_a_day(text: str) -> Decimal | None:
    """For a text that gives a day's total "in two divided doses", that number."""
    match = _DIVIDED.search(_normalised(text))
    return (_number(match["count"]) or None) if match else None


def frequencies_in(text: str) -> list[Frequency]:
    """Each frequency that a text gives."""
    divided = doses_a_day(text)
    text = _LIMIT.sub("", _normalised(text))
    for pattern, plain in _PLAINLY:
        text = pattern.sub(plain, text)
    if _SOME_DAYS.search(text):
        return []
    found = [frequency for m in _FREQUENCY.finditer(text) if (frequency := _frequency(m))]
    clock = re.findall(_CLOCK, " ".join(_CLOCK_TIMES.findall(text)))
    times = divided or Decimal(max(len(times_of_day(text)), len(set(clock))))
    # "Daily" says less than "daily, morning and night" or "daily in two divided doses".
    if times and all(each.low == 1 and "times" not in each.words for each in found):
        found = [Frequency("", times, times)]
    days = Decimal(len(set(_WEEKDAY.findall(text))))
    if days and all(each.low >= 1 for each in found):
        found = found or [Frequency("", Decimal(1), Decimal(1))]
        return [Frequency("", each.low * days / 7, each.high * days / 7) for each in found]
    return found


def times_of_day(text: str) -> set[str]:
    """Which of morning, midday, evening and night a text names."""
    text = text[:LONGEST_READ].lower()
    return {str(match.lastgroup) for match in _TIMES_OF_DAY.finditer(text)}


def routes_in(text: str) -> set[str]:
    """The common routes that a text names."""
    return {str(match.lastgroup) for match in _ROUTES.finditer(text[:LONGEST_READ].lower())}


def says_as_needed(text: str) -> bool:
    """Whether a text says so of its dose, and not of an extra one."""
    return bool(_AS_NEEDED.search(text[:LONGEST_READ].lower())) and not allows_more(text)


def allows_more(text: str) -> bool:
    """Whether a text speaks of a dose besides the regular one."""
    return bool(_BESIDES.search(text[:LONGEST_READ].lower()))


def forbids(text: str) -> bool:
    """Whether a text opens by forbidding an amount, and not by setting a ceiling or a condition."""
    return bool(_FORBIDDING.match(_normalised(text)))


def courses_in(text: str) -> dict[Decimal, str]:
    """Each "for 7 days" in a text, by its length in days."""
    days = {"day": 1, "week": 7, "month": 30}
    return {
        _number(m["count"]) * days[m["unit"]]: m[0] for m in _COURSE.finditer(_normalised(text))
    }


def days_in(period: Decimal, unit: str) -> Decimal | None:
    """A period in days."""
    return period * _DAYS[unit] if unit in _DAYS else None


def _frequency(match: re.Match[str]) -> Frequency | None:
    if match[0].startswith("/") or (not match["low"] and match[0].startswith(("a", "per"))):
        # "A day" by itself may be "for a day", and "per hour" is a rate.
        earlier = match.string[: match.start()]
        is_plain = match["period"] in ("day", "week", "month") and not match[0].startswith("/")
        if not is_plain or re.search(r"\b(?:for|in|after|within|than) $", earlier[-10:]):
            return None
    unit = next(unit for unit, words in _PERIODS.items() if re.fullmatch(words, match["period"]))
    least = _number(match["least"] or ("2" if match["other"] else "1"))
    shortest, longest = days_in(least, unit), days_in(_number(match["most"] or str(least)), unit)
    low, high = _ends(match) if match["low"] else (Decimal(1), Decimal(1))
    return Frequency(match[0], low / longest, high / shortest) if shortest and longest else None


def _normalised(text: str) -> str:
    text = text[:LONGEST_READ].lower()
    if not text.isascii():
        text = _in_ascii_digits(text)
    return " ".join(re.sub(r"(?<=\d)x(?=\d)", " x ", text).split())


def _in_ascii_digits(text: str) -> str:
    text = re.sub(r"(?<=\d)[\u00a0\u2009\u202f\u066c](?=\d{3}(?!\d))", ",", text)
    text = unicodedata.normalize("NFKC", re.sub("(?<=\\d)(?=[¼-¾])", " ", text))
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.lower())
    return text.translate({0x2044: "/", 0x66B: ".", 0xD7: "x"})


def _ends(match: re.Match[str]) -> tuple[Decimal, Decimal]:
    return _number(match["low"]), _number(match["high"] or match["low"])


def _number(words: str) -> Decimal:
    if "/" in words:
        return Decimal(words[:-3].strip() or 0) + Decimal(words[-3]) / Decimal(words[-1])
    if re.fullmatch(_THOUSANDS, words):
        return Decimal(re.sub("[, ]", "", words))
    return Decimal(_NUMBER_WORDS.get(words, words).replace(",", "."))
