"""How many more runs? For the verdict, for the order of the leading inputs and for stable indices."""

from sa_desktop.blocks.document import Block, Bullets, Paragraph
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.decisions import remembered
from sa_desktop.decisions.compliance import Compliance
from sa_desktop.decisions.more_runs import Separation, runs_to_separate
from sa_desktop.views import stability
from sa_desktop.views.compliance import settling
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import counted, listed

QUESTION = "How many more runs?"


def wanted_runs(result: Result) -> int:
    """To settle the verdict, or else to steady the indices, or else to tell the first input from the next."""
    verdict = remembered.compliance(result)
    counts = [verdict.more_runs if isinstance(verdict, Compliance) else 0, _for_stability(result)]
    return next(filter(None, [*counts, *(each.more_runs for each in _separations(result)[:1])]), 0)


def more_runs_blocks(result: Result) -> tuple[Block, ...]:
    items = []
    if isinstance(verdict := remembered.compliance(result), Compliance):
        close = verdict.verdict == "too-close"
        items.append(
            f"The verdict is too close to tell. {settling(verdict)}"
            if close
            else "No more are needed for the verdict."
        )
    if more := _for_stability(result):
        items.append(stability.steadying(more))
    items += _order(result, _separations(result))
    if not items:
        return ()
    text = f"There are {counted(result.rows_used, 'realization')} now."
    if any("probably" in item for item in items):
        text += " “Probably” means a chance of about 80%, if the present estimates are right."
    return Paragraph(text, QUESTION), Bullets(tuple(items))


def _separations(result: Result) -> tuple[Separation, ...]:
    found = remembered.attempted(lambda: runs_to_separate(result))
    return () if isinstance(found, Notice) else found


def _for_stability(result: Result) -> int | None:
    return stability.verdict(result).more_runs if stability.judged(result) else 0


def _order(result: Result, separations: tuple[Separation, ...]) -> list[str]:
    items, clear = [], []
    for each in separations:
        first, second = (entry_title(result, name) for name in each.names)
        if each.more_runs == 0:
            clear.append(f"that {first} leads {second}")
        elif each.more_runs is None:
            items.append(
                f"{first} and {second} are too close for any practical number of realizations to rank them."
            )
        else:
            items.append(f"About {each.more_runs:,} more would probably show whether {first} leads {second}.")
    return [f"It is already clear {listed(clear)}."] * bool(clear) + items
