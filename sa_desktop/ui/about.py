"""Help > About."""

from PySide6.QtWidgets import QApplication, QWidget

from sa_desktop.core import __version__
from sa_desktop.core.versions import versions
from sa_desktop.ui import messages
from sa_desktop.ui.faults import log_file


def about(parent: QWidget) -> None:
    build = "\n".join(f"{name} {version}" for name, version in versions().items() if name != "SA Desktop")
    text = f"SA Desktop {__version__}"
    more = (
        "From a simulator's Monte Carlo realizations to the sensitivity appendix of a report. "
        f"It works offline, and sends nothing anywhere.\n\n{build}\n\nLog file: {log_file()}"
    )
    if messages.ask(parent, text, more, "Copy Details", "Close", icon="app") != "Close":
        QApplication.clipboard().setText(f"{text}\n{build}")
