"""Where the guide's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def root() -> Path:
    """The folder that holds `ig/`, `site/` and `examples/`: inside a wheel, or the checkout."""
    installed = _PACKAGE / "_bundled"
    return installed if installed.is_dir() else _PACKAGE.parent.parent
