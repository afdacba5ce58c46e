"""The words by which simulators and people label rows and columns."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_RUN = r"r[eé]ali[sz]ations?|real|rlz|run|iter(?:ation)?|trial|sample|sim(?:ulation)?|case|eval(?:uation)?"

ID_NAME = _pattern(
    rf"(?:(?:mc|monte[ _-]?carlo|lhs|model)[ _]?)?(?:{_RUN}|scenario|experiment|row|obs|vector|lauf)[ _.-]*"
    r"(?:id|name|no\.?|nr\.?|num(?:ber)?|index|values|#)?(?: ?[\[(][-#]?[\])])?|"
    r"\[run number\]|.*__n__iter__|"
    r"input_run_id|id|index|idx|no\.|nr\.?|#|unnamed: 0|(?:name|result|element) ?/ ?(?:iteration|realization)"
)
ROW_COUNTER = _pattern(
    r"row.*|index|idx|no\.|nr\.?|#|unnamed: 0"
)  # says where a row stands, not which run it is
RUN_LABEL = _pattern(rf"(?:#|(?:{_RUN})[ _#:-]*) ?(\d{{1,15}})")
STATISTIC = _pattern(
    r"(?:(?:grand|sample|standard|std\.?|st\.?|arithmetic|geometric) ?)?"
    r"(?:mean|average|avg\.?|median|mode|min(?:imum)?\.?|max(?:imum)?\.?|range(?: width)?|sum|totals?|count|"
    r"s\.? ?d\.?|std|dev(?:iation)?\.?|variance|var|skew(?:ness)?|kurtosis|c\.?v\.?|"
    r"coeff?\.? of varia\w+|mean std\.? error|errors|(?:least|greatest) result|(?:lower|upper) bound|"
    r"(?:p|q|percentile ?)\d{1,2}(?:\.\d+)?|\d{1,3}(?:[.,]\d+)? ?(?:%(?:ile)?|(?:st|nd|rd|th)?) ?"
    r"(?:perc(?:entile)?\.?|quantile|%)|mittelwert|summe|moyenne|[eé]cart[ -]type|deterministic):?"
)
NAMES_CORNER = _pattern(r"(?:name|variable|parameter|result|label)s?:?")
UNITS_CORNER = _pattern(r"[\[(]?(?:display )?units?[\])]?:?")
REMARKS_CORNER = _pattern(
    r"(?:description|cell|worksheet|distribution|function|formula|comment|note|type)s?:?"
)
TIME = _pattern(r"(?:(?:elapsed )?time|t|date|years?|days?)? ?(?:[\[(]([^\])]{1,12})[\])])?")
CLOCK = _pattern(  # the column of times in a table that has a row for each realization and time
    r"\[?(?:(?:elapsed|sim(?:ulation)?|model|calendar)[ _.]?)?"
    r"(?:time|t|date(?:[ _]?time)?|(?:time[ _]?)?steps?|ticks?|zeit|temps|"
    r"years?|yr|months?|weeks?|days?|hours?)"
    r"(?:[ _.](?:s|sec|min|h|hr|d|days?|a|y|yrs?|years?))?\]?(?: ?[\[(][^\])]{1,12}[\])])?|"
    r"[\[(](?:s|min|h|hr|d|days?|a|yrs?|years?)[\])]"
)
WEIGHT_NAME = _pattern(
    r"(?:(?:realization|run|sample|sampling|importance|probability|lhs)[ _-]?)?(?:weights?|wt|wgt)"
    r"(?: ?[\[(]-?[\])])?"
)
WEIGHT_LIKE_NAME = _pattern(rf"{WEIGHT_NAME.pattern}|w|probability|likelihood")
REPLICATE_NAME = _pattern(r"replicate|replication")
SERIES_NAME = _pattern(rf"{REPLICATE_NAME.pattern}|scenario|policy")  # each has its own realizations
RESULT_NAME = _pattern(
    r"y\d*|(?:response|result|output|outcome)s?(?:[ _]?(?:fn)?[ _]?\d+)?|obj_fn\w*|.*\\results?\\.*"
)
STATUS_NAME = _pattern(r"(?:run[ _])?status")
FAILED_STATUS = _pattern(r"fail\w*|error|crash\w*|abort\w*|diverged|not converged|timed? ?out")
BOOKKEEPING_NAME = _pattern(
    r"interface|(?:random[ _]?)?seed|(?:input|failed|run)_flag|(?:run[ _])?status|(?:run|cpu|wall)[ _]?time|"
    r"rank|cumulative[ _]prob(?:ability)?"
)
