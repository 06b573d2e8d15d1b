"""The libraries that an installation may lack, and what to tell someone who needs one."""

from importlib.util import find_spec

_NO_WHEEL = "Polyseme leaves it out on Linux arm64, for which it has no wheel."
_REMEDIES = {
    "gudhi": f"{_NO_WHEEL} Build it from its source there. Elsewhere, run: pip install gudhi.",
    "hdbscan": f"{_NO_WHEEL} With a C compiler and Python's headers, run: pip install hdbscan.",
    "kmedoids": "It is an extra, for its licence (GPL). Run: pip install kmedoids.",
}


def missing_library(library: str, needed_by: str) -> str | None:
    """Return a message on how to install an optional library, or None if it is installed.

    `needed_by` names the feature that needs the library, and begins the message.
    """
    if find_spec(library):
        return None
    return f"{needed_by} needs the library {library}, which is not installed. {_REMEDIES[library]}"
