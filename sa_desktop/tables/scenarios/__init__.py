"""The scenarios of an assessment: telling them from replicates, and keeping their settings alike."""
