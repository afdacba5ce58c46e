"""A data set's page. The import wizard shares its columns and its checks."""

from sa_desktop.ui.data.page import DataPage

__all__ = ["DataPage"]
