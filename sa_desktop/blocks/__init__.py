"""Qt-free descriptions of text, tables and figures, shared by screen and paper."""
