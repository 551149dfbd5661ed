"""The `collect`, `grade` and `feedback` commands."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.api.errors import ArenaError, UsageError
from arena.cli import flags, tournaments
from arena.cli.files import output_file
from arena.cli.output import emit
from arena.cli.tables import Row
from arena.text.escaping import printable
from arena.text.plurals import counted

if TYPE_CHECKING:
    from arena.course.grading.records import Grading
    from arena.course.sheets import Sheet

log = logging.getLogger("arena")


@flags.command("arena collect submissions.zip --into class --entry agent.py")
@click.argument("download", type=flags.PATH)
@click.option("--into", type=flags.FOLDER, required=True, help="The folder to fill or update.")
@click.option("--entry", metavar="FILE", help="The file that students were told to hand in.")
@click.option("--starter", type=flags.PATH, help="The code that they were given.")
@flags.startup_time
@flags.isolation
@flags.interface_in_plugins
@flags.common
def collect(download: Path, into: Path, form: str, isolation: str | None, **given: Any) -> None:
    """Turn a platform's download into one folder a student.

    DOWNLOAD is a zip or a folder from Canvas, Moodle, Gradescope or GitHub Classroom. Each student
    enters once, or has a status that says why not. What a later download replaces is kept.
    """
    from arena.course.collecting.collect import collect
    from arena.course.collecting.statuses import OK
    from arena.discovery.objects import interface_in

    rows = collect(
        download,
        into,
        entry=given["entry"],
        starter=given["starter"],
        interface=interface_in(given["plugins"]),
        sandboxed=isolation == "sandbox",
        limits=flags.take_limits(given),
    )
    emit(
        rows, form, {"student": "student", "id": "id", "late": "late", "status": _status_and_notes}
    )
    entered = sum(row["status"] == OK for row in rows)
    click.echo(printable(f"{entered:,} of {len(rows):,} enter from {into}"), err=True)


def _status_and_notes(row: Row) -> str:
    copies = [f"same as {', '.join(row['same_as'])}"] if row["same_as"] else []
    return "; ".join([row["status"], *row["notes"], *copies])


@flags.command(
    "arena grade rubric.toml --plugins class\n"
    "arena grade hw.toml --plugins class --for canvas --roster a.csv -o b.csv"
)
@click.argument("rubric", type=flags.FILE)
@click.option(
    "--for",
    "platform",
    type=flags.choice(["canvas", "moodle", "gradescope"]),
    help="Also write the grades as this platform takes them.",
)
@click.option("--roster", type=flags.FILE, help="The sheet that Canvas or Moodle exported.")
@click.option("--column", metavar="NAME", help="Its assignment, if it has several.")
@click.option("--output", "-o", type=flags.FILE, help="The file to write for the platform.")
@flags.seed
@flags.isolation
@flags.jobs
@flags.cluster
@flags.interface
@flags.common
def grade(
    rubric: Path,
    platform: str | None,
    roster: Path | None,
    column: str | None,
    output: Path | None,
    form: str,
    **given: Any,
) -> None:
    """Give each student points by a rubric.

    Every submission under --plugins gets a row, those that fail to load included. Run again, it
    goes on where it stopped and regrades only what has changed.
    """
    from arena.course import gradescope
    from arena.course.grading.grade import grade
    from arena.course.grading.rubric import read_rubric
    from arena.course.sheets import Sheet
    from arena.results.database import Database
    from arena.tournament.execution import Execution

    _check_outputs(platform, roster, column, output)
    execution = Execution(Database(given.pop("db")).path, given.pop("jobs"), given.pop("cluster"))
    if not (submissions := given.pop("plugins")):
        raise UsageError("name the submissions", hint="add --plugins FOLDER")
    terms = read_rubric(rubric, tournaments.settings_given(given))
    sheet = Sheet(roster, platform, column, terms.name) if roster and platform else None
    if platform == "gradescope":
        grading = gradescope.grade_one(terms, submissions, execution)
        with output_file(output or Path("results.json")) as file:
            json.dump(gradescope.results_of(grading), file, indent=1)
    else:
        grading = grade(terms, submissions, execution, progress=True)
    if sheet and output:
        _fill(sheet, grading, output)
    names = [each.name for each in terms.criteria]
    ids = ["id"] if any(each.id for each in grading.grades) else []
    columns = {key: key for key in ("student", *ids, "points", *names, "status")}
    emit(_rows(grading), form, columns)


def _check_outputs(
    platform: str | None, roster: Path | None, column: str | None, output: Path | None
) -> None:
    if platform in ("canvas", "moodle"):
        if not (roster and output):
            raise UsageError(f"--for {platform} fills in a sheet", hint="add --roster and --output")
    elif roster or column:
        raise UsageError("--roster and --column go with a sheet", hint="add --for canvas or moodle")
    elif output and not platform:
        raise UsageError("--output is a platform's file", hint="add --for, or use --format csv")


def _rows(grading: "Grading") -> list[Row]:
    return [
        {"student": each.student, "id": each.id, "late": each.late}
        | {"points": each.points, "max_points": grading.max_points}
        | {mark.criterion: mark.points for mark in each.marks}
        | {"status": each.error or "ok"}
        for each in grading.grades
    ]


def _fill(sheet: "Sheet", grading: "Grading", output: Path) -> None:
    filled = sheet.filled(grading)
    with output_file(output) as file:
        file.write(filled.text)
    for warning in filled.warnings:
        log.warning(warning)
    if filled.only_graded:
        log.warning(f"graded, but not on the roster: {'; '.join(filled.only_graded)}")
    if filled.only_listed:
        log.warning(f"on the roster, with no submission: {'; '.join(filled.only_listed)}")


@flags.command("arena feedback --into pages")
@click.argument("name", required=False)
@click.option("--into", type=flags.FOLDER, required=True, help="The folder for the pages.")
@click.option(
    "--replays",
    type=click.IntRange(0),
    default=10,
    metavar="N",
    help="The most losses to replay on a page.  [default: 10]",
)
@flags.common
def feedback(
    name: str | None, into: Path, replays: int, db: Path | None, form: str, **_: Any
) -> None:
    """Write a web page for each student who was graded.

    It has the points with their reasons, errors, the student's own prints, replays of losses and
    the student's alias, and nothing of any other student's. NAME is a rubric's, by default the
    latest's.
    """
    from arena.course.feedback import pages
    from arena.course.grading.records import Records
    from arena.results.database import Database

    database, rows = Database(db).path, []
    grading = Records(database).load(name)
    try:
        into.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArenaError(f"can't make {into}: {error.strerror}", hint="check --into") from None
    for graded, page in pages(grading, database, replays):
        with output_file(path := into / f"{graded.label}.html") as file:
            file.write(page)
        rows.append({"student": graded.student, "id": graded.id, "page": str(path)})
    emit(rows, form)
    click.echo(printable(f"wrote {counted(len(rows), 'page', 'pages')} into {into}"), err=True)
