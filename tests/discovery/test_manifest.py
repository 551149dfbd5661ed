from hypothesis import given
from hypothesis import strategies as st

from arena.discovery.manifest import read_manifest
from arena.discovery.sources import Source
from tests.strategies import JSON


@given(st.sampled_from(["name", "options", "traits", "players", "games", "summary"]), JSON)
def test_any_description_of_a_drop_in_is_read_or_is_a_load_error(key, value):
    info = {"kind": "agent", "name": "a", "summary": "", "options": [], "traits": 0, key: value}
    manifest = read_manifest(Source("a", "a.py"), {"offers": [info], "observes": False})
    assert bool(manifest.error) != bool(manifest.infos)
