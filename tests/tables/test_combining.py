"""Joining and stacking."""

import numpy as np

from sa_desktop.tables.dataset import edits
from tests.tables.files import VALUES, X, body, commanded, loaded, matrix, pasted, refusal, told, written

INPUTS = "run,a,b,c\n" + body(first="{}", values=X)
RESULTS = body(first="#{}", values=VALUES[:, 3:]).splitlines(keepends=True)


def test_ids_match_in_any_order_and_spelling():
    dataset = pasted(INPUTS, "Realization,y\n" + "".join(RESULTS[::-1]))
    np.testing.assert_array_equal(matrix(dataset), VALUES)
    assert list(dataset.roles.values()) == ["id", "input", "input", "input", "response"]


def test_ids_that_are_missing_unknown_or_repeated_are_told_and_never_matched():
    dataset = pasted(INPUTS, "run,y\n" + "".join(RESULTS[1:]) + "#7,9\n#99,9\n")
    sample = dataset.sample("y")
    np.testing.assert_array_equal(sample.raw, np.delete(VALUES[:, 3], [0, 6]))
    for words in ("lacks 1 realization: 1.", "lacks 1 realization: 99.", "repeats 1 realization id: 7"):
        assert words in told(sample.notices)


def test_position_is_used_only_without_ids_and_said_to_be():
    results = "y\n" + body(values=VALUES[:, 3:])
    assert "joined by position" in told(pasted(INPUTS, results).sample("y").notices)
    assert "30 and 31 rows" in refusal(pasted, INPUTS, results + "0.5\n")


def test_ids_that_start_at_zero_and_at_one_are_not_joined_one_off():
    shifted = ",y\n" + "".join(f"{i},{y}\n" for i, y in enumerate(VALUES[:, 3]))
    assert "from 0" in refusal(pasted, INPUTS, shifted)
    np.testing.assert_array_equal(matrix(pasted(INPUTS, shifted, id_column="none")), VALUES)


def test_a_column_in_both_tables_is_kept_once():
    dataset = pasted(INPUTS, "run,a,y\n" + body(first="{}", values=VALUES[:, [0, 3]]))
    assert dataset.inputs == ("a", "b", "c")


def test_the_same_columns_in_any_order_are_stacked(tmp_path):
    first = written(tmp_path / "seed1.csv", "a,b,c,y,soil\n" + body().replace("\n", ",sand\n"))
    second = written(tmp_path / "seed2.csv", "soil,y,c,b,a\n" + body(first="clay", values=VALUES[:20, ::-1]))
    sample = (dataset := loaded(first, second)).sample("y")
    np.testing.assert_array_equal(matrix(dataset), np.vstack([VALUES, VALUES[:20]]))
    assert sample.replicate.levels == ("seed1", "seed2")
    assert list(sample.replicate.values) == [0] * 30 + [1] * 20
    assert edits.texts(dataset.column("soil")) == ("sand",) * 30 + ("clay",) * 20
    assert sample.id(30) == "1 (seed2)"
    assert "given twice" in refusal(loaded, first, first)


def test_scenarios_may_share_their_inputs(tmp_path):
    texts = {
        "in": INPUTS,
        "dry": "run,y\n" + "".join(RESULTS),
        "wet": "run,y\n" + body(first="{}", values=2 * VALUES[:, 3:]),
    }
    dataset = loaded(*(written(tmp_path / f"{name}.csv", text) for name, text in texts.items()))
    np.testing.assert_array_equal(matrix(dataset), np.vstack([VALUES, VALUES * [1, 1, 1, 2]]))
    assert dataset.replicate.levels == ("dry", "wet")


def test_tables_that_nearly_stack_are_refused():
    assert "“d”" in refusal(pasted, "a,b,c,y\n" + body(), "a,b,d,y\n" + body(values=VALUES[::-1]))
    assert "in km" in refusal(pasted, "a,b,c,y\nm,m,m,m\n" + body(), "a,b,c,y\nkm,m,m,m\n" + body())


def test_the_table_of_a_response_supplies_no_inputs_unless_asked(tmp_path):
    noise = np.random.default_rng(0).random((30, 1))
    files = (
        written(tmp_path / "1.csv", INPUTS),
        written(tmp_path / "2.csv", "y,z\n" + body(values=np.hstack([VALUES[:, 3:], noise]))),
    )
    assert commanded(*files, "--response", "y").inputs == ("a", "b", "c")
    assert commanded(*files, "--response", "y", "--input", "a", "--input", "z").inputs == ("a", "z")
