"""The study, its file, and the running of its jobs."""
