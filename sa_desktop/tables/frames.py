"""A data set from a DataFrame, taken as given."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, Role, edits
from sa_desktop.tables.dataset.parts import as_numbers
from sa_desktop.tables.wording import free_name, quoted


def from_frames(
    inputs: Any,
    response: Any,
    weights: Any = None,
    groups: Mapping[str, Iterable[str]] | None = None,
    categorical: Iterable[str] | None = None,
) -> Dataset:
    """`response` and `weights` are matched to `inputs` by index where they have its labels, else by position.

    `weights` may also name a column of `inputs`. The one response is `responses[0]`.
    """
    import pandas as pd

    if isinstance(inputs, np.ndarray) and inputs.ndim == 2:
        inputs = pd.DataFrame(inputs, columns=[f"x{j + 1}" for j in range(inputs.shape[1])])
    frame = pd.DataFrame(inputs)
    columns = [_column(str(name), series) for name, series in frame.items()]
    if repeated := [name for name, count in Counter(c.name for c in columns).items() if count > 1]:
        raise Refusal("repeated-names", f"Several inputs are named {quoted(repeated)}.", "Rename them.")
    roles: dict[str, Role] = {column.name: "input" for column in columns}

    def add(given: Any, role: Role, otherwise: str) -> None:
        series = _aligned(given, frame.index, role)
        name = otherwise if series.name is None else str(series.name)
        columns.append(as_numbers(_column(free_name(name, roles), series)))
        roles[columns[-1].name] = role

    add(response, "response", "y")
    if weights is not None and not isinstance(weights, str):
        add(weights, "weight", "weight")
    dataset = Dataset("the data", tuple(columns), roles, tuple(map(str, frame.index)))
    if isinstance(weights, str):
        dataset = edits.with_roles(dataset, {weights: "weight"})
    if categorical is not None:
        names = [categorical] if isinstance(categorical, str) else map(str, categorical)
        dataset = edits.with_category(dataset, list(names))
    for name, members in (groups or {}).items():
        dataset = edits.with_group(dataset, str(name), list(map(str, members)))
    return dataset


def _aligned(given: Any, index: Any, role: str) -> Any:
    import pandas as pd

    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if np.shape(given) == (len(index), 1):
        given = np.ravel(given)
    if np.shape(given) != (len(index),):
        text = f"The inputs have {len(index):,} rows, but the {role} has the shape {np.shape(given)}."
        raise Refusal("unequal-rows", text, "Give one value for each row.")
    if not isinstance(given, pd.Series):
        return pd.Series(given)
    return given.reindex(index) if given.index.is_unique and index.isin(given.index).all() else given


def _column(name: str, series: Any) -> Column:
    import pandas as pd

    if series.dtype.kind in "fiu":
        return Column(name, series.to_numpy(float, copy=True, na_value=np.nan))
    if series.dtype.kind in "cmM":
        raise Refusal("not-numbers", f"“{name}” is of type {series.dtype}.", "Convert it to numbers.")
    if not isinstance(series.dtype, pd.CategoricalDtype):
        kind = pd.api.types.infer_dtype(series, skipna=True)
        if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
            return _column(name, pd.to_numeric(series).astype("Float64"))
        numbers = pd.to_numeric(series, errors="coerce")
        if kind != "boolean" and numbers.nunique() > max(20, len(series) / 2):
            if (stray := series[numbers.isna() & series.notna()]).empty:
                return _column(name, numbers)
            text = f"“{name}” is a column of numbers, but holds “{stray.iloc[0]}” at {stray.index[0]}."
            raise Refusal("text-in-numbers", text, "Correct it, or make it NaN.")
        series = series.map(str, na_action="ignore").astype("category")
    category = series.cat.remove_unused_categories().cat
    codes = category.codes.to_numpy(float)
    return Column(name, np.where(codes < 0, np.nan, codes), levels=tuple(map(str, category.categories)))
