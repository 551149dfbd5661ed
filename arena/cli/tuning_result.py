"""Prints the result of a tuning."""

from arena.cli.output import emit, say
from arena.cli.tables import Row
from arena.text.escaping import printable

_CONCLUSIONS = {
    "better": "The tuned values beat the starting ones.",
    "worse": "The tuning gained nothing: its values lose to the starting ones. Keep those.",
    "inconclusive": "The tuning gained nothing that the test can show; try more --pairs, other "
    "ranges, or more --test-pairs.",
    "unchanged": "The tuning gained nothing: it ended at the starting values. Try more --pairs, "
    "other ranges, or a higher --rate.",
    None: "The tuned values have no test that counts.",
}


def print_tuning(row: Row, form: str) -> None:
    if form != "table":
        emit([row], form)
        return
    lines = {"start": "{start}", "tuned": "{tuned}"}
    lines["pairs"] = "{pairs:,} to tune, and {test_pairs:,} to test"
    if row["repeats"]:
        lines["pairs"] += ", of which {repeats:,} are repeats"
    if row["elo"] is not None:
        scale = "Elo" if row["model"] == "logistic" else "normalized"
        lines[scale] = "{elo:+z.1f} ({elo_low:+z.1f} to {elo_high:+z.1f})"
    for name, line in lines.items():
        print(printable(f"{name:<12}{line.format(**row)}"))
    print()
    say(_CONCLUSIONS[row["verdict"]])
