"""What travels to a worker, and what a worker must have already."""

import os
from pathlib import Path

import pytest

from arena import split_command
from arena.api.errors import ArenaError, UsageError
from arena.discovery.catalog import Catalog
from arena.discovery.sources import find_sources
from arena.discovery.spec import Spec
from arena.executors.cluster import bundle
from arena.executors.cluster.versions import check_versions, versions
from tests.levels import not_on_windows
from tests.submissions import agent


def delivered(terminal, given):
    """The files that arrive, as seen from the drop-in's own folder."""
    sources = [each for each in find_sources([terminal.folder / given]) if each.is_drop_in]
    specs = [Spec("agent", "any", source, (), "any") for source in sources]
    packed = bundle.pack(specs, terminal.folder / "a/arena.db")
    [moved] = [spec.source for spec in packed.unpack(terminal.folder / "there").values()]
    files = (file for file in moved.folder.rglob("*") if file.is_file())
    return {file.relative_to(moved.folder).as_posix(): file for file in files}


def test_a_single_file_brings_only_what_it_imports_or_names_and_never_the_database(terminal):
    terminal.write("a/ann.py", "import helper\nopen('weights.json'), open('arena.db')\n1 / 0")
    terminal.write("a/helper.py", 'BOOK = "./books/first.txt"')
    for name in ("weights.json", "books/first.txt", "diary.txt", "bob.py", "arena.db"):
        terminal.write(f"a/{name}", name)
    files = delivered(terminal, "a/ann.py")
    assert set(files) == {"ann.py", "helper.py", "weights.json", "books/first.txt"}
    assert files["weights.json"].read_text() == "weights.json"


@not_on_windows("links for an ordinary user")
def test_a_folder_travels_whole_less_its_litter_and_links_that_leave_it(terminal, caplog):
    for name in ("agent.py", "engine", ".git/HEAD", "__pycache__/x.pyc", "env/pyvenv.cfg"):
        terminal.write(f"class/ann/{name}", "")
    folder = terminal.folder / "class/ann"
    (folder / "engine").chmod(0o755)
    (folder / "alias.py").symlink_to("agent.py")
    (folder / "answers").symlink_to(terminal.write("answers.txt", "42"))
    (folder / "loop").symlink_to(folder)
    files = delivered(terminal, "class")
    assert set(files) == {"agent.py", "alias.py", "engine"}
    assert os.access(files["engine"], os.X_OK)
    assert "answers is a link, and is not sent" in caplog.text


def test_the_files_that_options_name_travel_and_the_options_follow_them(terminal):
    reader = "def __init__(self, near: str, far: Path, words: str): pass"
    terminal.write("a/ann.py", agent("ann", before="from pathlib import Path", extra=reader))
    files = [terminal.write(name, name) for name in ("a/near", "b/far", "b/word.txt")]
    catalog = Catalog([terminal.folder / "a/ann.py"], directory=terminal.folder)
    spec = catalog.spec("agent", "ann:near=near,far=b/far,words=cat b/word.txt")
    packed = bundle.pack([spec], terminal.folder / "arena.db")
    for file in files:
        file.unlink()
    moved = packed.unpack(terminal.folder / "over there")[spec]
    near, far, words = dict(moved.arguments).values()
    arrived = [moved.source.folder / near, far, Path(split_command(words)[1])]
    assert [file.read_text() for file in arrived] == ["a/near", "b/far", "b/word.txt"]


def test_too_much_data_is_refused_with_the_largest_drop_in_named(terminal):
    terminal.write("class/ann/agent.py", "pass")
    with terminal.write("class/bob/weights", "").open("wb") as sparse:
        sparse.truncate(bundle.MAX_BYTES)
    with pytest.raises(UsageError, match=r"limit of 256 MB.*class.bob"):
        delivered(terminal, "class")


def test_an_installed_plugin_must_be_there_with_the_same_version_and_code(terminal, monkeypatch):
    def install(version, code):
        metadata = f"Metadata-Version: 2.1\nName: kalah\nVersion: {version}\n"
        terminal.write("site/kalah.dist-info/METADATA", metadata)
        terminal.write("site/kalah.dist-info/entry_points.txt", "[arena]\nkalah = kalah\n")
        terminal.write("site/kalah.py", code)

    install("1.0", "1 / 0\n")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(terminal.folder / "site")
        check_versions(hosts := versions(["kalah"]))
        for version, code in (("1.1", "1 / 0\n"), ("1.0", "2 / 0\n")):
            install(version, code)
            with pytest.raises(ArenaError, match=f"has the plugin kalah at kalah {version}"):
                check_versions(hosts)
    with pytest.raises(ArenaError, match="lacks the plugin kalah"):
        check_versions(hosts)
