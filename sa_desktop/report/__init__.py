"""The outline of the appendix, and its PDF, Excel and Word writers."""
