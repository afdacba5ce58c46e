"""Blocks on screen."""

from sa_desktop.ui.blocks.figure import FigureView
from sa_desktop.ui.blocks.table import TableView
from sa_desktop.ui.blocks.view import BlocksView

__all__ = ["BlocksView", "FigureView", "TableView"]
