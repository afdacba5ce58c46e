"""Why a column has its role, or a row is left out.

A reason is stored as a code, or as "code:subject" where the subject is the user's own text,
such as a column's name. Its wording can then change without changing a project.
"""

# Each completes "It ...".
_OF_COLUMNS = {
    "unnamed": "has no name",
    "empty": "is empty",
    "sparse": "is empty in most rows",
    "equal-weights": "gives every realization the same weight",
    "weights": "is named as a weight, and sums to one or to the number of rows",
    "replicate": "is named as a replicate",
    "bookkeeping": "is the simulator's bookkeeping",
    "free-text": "holds too many different texts to be a category",
    "row-numbers": "only numbers the realizations",
    "stated": "has this role in the file",
    "named-input": "was named as an input by the user",
    "not-named-input": "is not named as an input",
    "set-aside": "was set aside by the user",
    "result-name": "is named like a result",
    "function": "is nearly a function of {}",
    "copy": "is nearly a copy of “{}”",
    "among-results": "is in the run of columns that holds the results",
    "results-table": "is in the table of results",
    "idle-result": "is among the results, but is text or does not vary",
    "other-result": "is another result",
    "unused-result": "is a result that the user set aside",
    "part-of": "is a part of the response “{}”",
}
# Each completes "Reason: ...".
_OF_ROWS = {
    "by-user": "left out by the user",
    "short-row": "fewer cells than the other rows of {}",
    "marked-failed": "marked in “{}”",
    "hidden": "hidden in the workbook",
    "no-time": "a row with no “{}”",
    "not-run": "marked in {} as not yet run",
    "all-zero": "zero in every column",
    "copied-row": "a copy of an earlier row",
}
_WORDS = _OF_COLUMNS | _OF_ROWS | {"text": "{}"}

STATED, NAMED_INPUT, BY_USER = "stated", "named-input", "by-user"
IDLE = EMPTY, SPARSE, EVEN, IDLE_RESULT = "empty", "sparse", "equal-weights", "idle-result"
OF_RESULTS = frozenset(
    {"result-name", "function", "copy", "among-results", "results-table", "idle-result", "other-result"}
    | {"unused-result", "part-of"}
)


def code(reason: str) -> str:
    return reason.partition(":")[0]


def in_words(reason: str) -> str:
    its_code, _, subject = reason.partition(":")
    return _WORDS[its_code].format(subject) if its_code in _WORDS else reason
