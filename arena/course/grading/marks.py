"""Points with their reasons. A criterion with partial credit earns the share that was reached."""

from collections import Counter
from collections.abc import Sequence

from arena.api.turn import RESIGN
from arena.course.grading.matches import Played
from arena.course.grading.records import Mark
from arena.course.grading.rubric import Criterion
from arena.course.grading.solutions import Solutions

_TOLERANCE = 1e-9


def mark(criterion: Criterion, share: float, reason: str, details: str = "") -> Mark:
    share = 1 if share >= 1 - _TOLERANCE else share if criterion.partial else 0
    return Mark(
        criterion.name, round(criterion.points * share, 2), criterion.points, reason, details
    )


def no_forfeit(criterion: Criterion, played: Sequence[Played]) -> Mark:
    if not played:
        return mark(criterion, 0, "It finished no match.")
    kinds = Counter(each.forfeit for each in played if each.forfeit)
    if not kinds:
        return mark(criterion, 1, f"It forfeited none of its {len(played)} matches.")
    listed = ", ".join(f"{kind} {times}" for kind, times in kinds.most_common())
    reason = f"It forfeited {kinds.total()} of its {len(played)} matches ({listed})."
    return mark(criterion, 1 - kinds.total() / len(played), reason)


def beats(criterion: Criterion, played: Sequence[Played]) -> Mark:
    if not played:
        return mark(criterion, 0, "It finished no match.")
    scores = Counter(each.score for each in played)
    score = sum(each.score for each in played) / len(played)
    reason = (
        f"Against {criterion.opponent} it won {scores[1]}, drew {scores[0.5]} and lost "
        f"{scores[0]}: a score of {score:.1%}, where {criterion.score:.1%} earns full points."
    )
    return mark(criterion, score / criterion.score, reason)


def solves(criterion: Criterion, solutions: Solutions, answers: Sequence[Sequence[str]]) -> Mark:
    missed = [
        f"{problem.text}: {failure or f'it played {move}'}"
        for problem, (move, failure) in zip(solutions.problems, answers, strict=True)
        if failure or move == RESIGN.value or not solutions.is_right(problem, move)
    ]
    right = len(answers) - len(missed)
    reason = f"It found a best move in {right} of {len(answers)} positions."
    return mark(criterion, right / len(answers), reason, "\n".join(missed))


def implements(criterion: Criterion, results: Sequence[Sequence[str]]) -> Mark:
    for _, check, problem in results:
        if problem:
            fault, _, tree = problem.partition("\n")
            reason = f"Its search is not {criterion.algorithm} ({check}): {fault}."
            return mark(criterion, 0, reason, tree)
    checks = ", ".join(check for _, check, _ in results)
    return mark(criterion, 1, f"Its search is {criterion.algorithm}, in: {checks}.")
