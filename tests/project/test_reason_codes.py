"""The sentences that format 1 stored as reasons become codes, and read as they did."""

import pytest

from sa_desktop.project.migrations.format_1 import MIGRATION
from sa_desktop.tables.dataset.reasons import in_words


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("left out by the user", "by-user"),
        ("marked in “Run: status {0}”", "marked-failed:Run: status {0}"),
        ("fewer cells than the other rows of a.csv", "short-row:a.csv"),
        ("is empty", "empty"),
        ("is empty in most rows", "sparse"),
        ("is nearly a function of “a” and “b”", "function:“a” and “b”"),
        ("is a part of the response “Total”", "part-of:Total"),
        ("is in the table of results", "results-table"),
        ("empty: the pump failed", "text:empty: the pump failed"),
    ],
)
def test_a_sentence_becomes_its_code(sentence, reason):
    _, fields = MIGRATION.record("Dataset", {"excluded": {sentence: (3,)}, "reasons": {"x": sentence}})
    assert fields == {"excluded": {reason: (3,)}, "reasons": {"x": reason}}
    assert in_words(reason) == sentence
