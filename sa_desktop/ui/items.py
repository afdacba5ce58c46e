"""Short names for what Qt passes to a table's model and delegates."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
Data = Qt.ItemDataRole
TOP = QModelIndex()
