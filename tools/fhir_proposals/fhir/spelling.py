"""Guess which name a misspelt one was meant to be."""

from collections.abc import Callable, Iterable

_LONGEST_NAME = 160


def did_you_mean(
    wrong: str,
    known: Iterable[str],
    quote: Callable[[str], str] = "`{}`".format,
    cutoff: float = 0.6,
) -> str:
    """A question that names the closest known name, or "" if none is close. Case is ignored."""
    if not (spellings := {name.lower(): name for name in known}):
        return ""
    # Imported here, since a run without mistakes should not pay for it.
    from difflib import get_close_matches

    close = get_close_matches(wrong[:_LONGEST_NAME].lower(), spellings, 1, cutoff)
    return f"Did you mean {quote(spellings[close[0]])}?" if close else ""
