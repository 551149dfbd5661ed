"""Prints the result of a sequential test."""

from arena.cli.output import emit, say
from arena.cli.tables import Row


def print_verdict(row: Row, form: str) -> None:
    if form != "table":
        emit([row], form)
        return
    lines = {
        "LLR": "{llr:z.2f} ({lower:.2f}, {upper:.2f}) for {elo0:g} against {elo1:g} {model} Elo",
        "pairs": "{pairs:,}",
    }
    if row["repeats"]:
        lines["pairs"] += ", of which {repeats:,} are repeats"
    if row["elo"] is not None:
        lines["pairs"] += "; scoring 0, 0.5, 1, 1.5, 2: {pentanomial}"
        lines["Elo"] = "{elo:z.1f} ({elo_low:z.1f} to {elo_high:z.1f})"
    if row["nelo"] is not None:
        lines["normalized"] = "{nelo:z.1f} ({nelo_low:z.1f} to {nelo_high:z.1f})"
        lines["LOS"] = "{los:.1%}"
    for name, line in lines.items():
        print(f"{name:<12}{line.format(**row)}")
    print()
    say(_conclusion(row).format(**row))


def _conclusion(row: Row) -> str:
    if row["verdict"] == "H1":
        return "H1 accepted: {new} leads {old} by more than {elo0:g} {model} Elo."
    if row["verdict"] == "H0":
        return "H0 accepted: {new} does not lead {old} by {elo1:g} {model} Elo."
    return "Inconclusive: {reason}; " + _way_out(row)


def _way_out(row: Row) -> str:
    from arena.tournament.formats.sequential_test import CAP, ERRORS, REPEATS

    longer = "run a new test with a higher --max-pairs, or wider bounds."
    if row["max_lead"]:
        longer += " It allows for a rare lead of {max_lead:,.10g} in a match (--max-lead)."
    ways_out = {
        CAP: longer,
        REPEATS: "vary them with more --opening-plies, or a longer book in --openings.",
        ERRORS: "mend the game.",
    }
    return ways_out.get(row["reason"], "mend that first.")
