from random import Random

from arena.match.spec import derive_seed


def test_each_purpose_gets_a_stream_of_its_own():
    uses = [("chance", 1), ("own", 1, 0), ("own", 1, 1), ("shared", 1, 0), ("own", 2, 0)]
    firsts = [Random(derive_seed(seed, *use)).random() for seed in range(50) for use in uses]
    assert len(set(firsts)) == len(firsts)
