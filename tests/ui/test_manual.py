"""The manual in the Help window."""

import re

from PySide6.QtCore import QUrl

from sa_desktop.core.files import bundled
from sa_desktop.ui import manual


def links(text):
    return re.findall(r"\]\(([^)]+)\)", text)


def test_the_index_names_every_page():
    pages = manual.pages()
    assert set(pages) == {manual.INDEX, *links(pages[manual.INDEX])}


def test_every_link_leads_to_its_page_and_heading(window):
    book = manual.show(window)
    for name, text in manual.pages().items():
        for link in links(text):
            page, _, anchor = link.partition("#")
            assert bundled("docs", page or name).is_file(), (name, link)
            if (page or name).endswith(".md"):
                book.open_page(name)
                book.text.verticalScrollBar().setValue(0)
                book.text.anchorClicked.emit(QUrl(link))
                assert book.page == (page or name), (name, link)
                assert bool(book.text.verticalScrollBar().value()) == bool(anchor), (name, link)
