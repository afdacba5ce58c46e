"""How one kind of emulator fared in a blend."""

from sa_desktop.core.records import record


@record("blend-member")
class Member:
    """One of the emulators that were tried, with its weight in the blend."""

    title: str
    r2: float
    weight: float
    size: str = ""  # such as "412 trees" or "63 terms"
