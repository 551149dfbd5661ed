"""The example notebook, run in a real kernel."""

import base64
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from arena.discovery.catalog import Catalog
from tests.cells import run_cell
from tests.terminal import Terminal

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "docs" / "notebook.ipynb"


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    folder, notebook = tmp_path_factory.mktemp("notebook"), nbformat.read(EXAMPLE, as_version=4)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ARENA_DB", raising=False)
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        nbclient.NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return [cell for cell in notebook.cells if cell.cell_type == "code"], Terminal(folder)


def shown(cells, words, kind):
    (cell,) = [cell for cell in cells if words in cell.source]
    return cell.outputs[-1].data[kind]


def test_its_agents_play_compiled_and_without_a_fault(ran):
    cells, terminal = ran
    assert terminal.sql("SELECT ending, count(*) FROM matches GROUP BY 1") == [("played", 36)]
    assert terminal.sql("SELECT output FROM logs") == []
    assert not any("Python" in each.get("text", "") for cell in cells for each in cell.outputs)


def test_an_unchanged_cell_has_the_same_version_in_another_process(ran):
    cells, terminal = ran
    here = run_cell(f"from arena_agents import AlphaBeta\n{cells[1].source}")
    objects = [here["Mine"], here["Mine"](depth=2), here["middle"]]
    stored = terminal.sql("SELECT fingerprint FROM entrants ORDER BY id LIMIT 3")
    assert stored == [(Catalog().spec("agent", each).source.stamp,) for each in objects]


def test_a_picture_a_tree_a_chart_and_the_standings_show_themselves(ran):
    cells, terminal = ran
    picture = ElementTree.fromstring(shown(cells, "game.picture", "image/svg+xml"))
    assert len(picture.findall("{*}ellipse")) == 42
    assert "MAX" in shown(cells, "arena.explain", "image/svg+xml")
    assert base64.b64decode(shown(cells, "arena.charts", "image/png")).startswith(b"\x89PNG")
    table = BeautifulSoup(shown(cells, "standings()", "text/html"), "html.parser")
    agents = [row.find_all("td")[1].text for row in table.tbody]
    assert agents == [row["agent"] for row in terminal.rows("standings")]
