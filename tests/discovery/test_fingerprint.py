"""Equal data gives an object the same version, wherever in memory it lies."""

from random import Random

import numpy as np
import pytest

from arena.discovery.objects.fingerprint import Fingerprint


def version(value):
    return Fingerprint(value).digest


@pytest.mark.parametrize("fields", ["f8", "U3", "M8[s]", "i1,f8", "i1,(2,)f4"])
def test_an_array_counts_by_its_values_and_not_by_what_its_memory_held(fields):
    dtype = np.dtype(fields, align=True)

    def filled(value, leftover):
        array = np.full(4 * dtype.itemsize, leftover, np.uint8).view(dtype)
        for part in [array[name] for name in dtype.names] if dtype.names else [array]:
            part[...] = value
        return array

    assert version(filled(1, 0)) == version(filled(1, 255)) != version(filled(2, 0))


def test_the_order_within_a_set_of_sets_does_not_count():
    one, other = frozenset([0, 8]), frozenset([8, 0])
    assert repr(one) != repr(other)
    assert version({one, frozenset([1])}) == version({other, frozenset([1])})


def test_a_network_counts_by_its_weights_and_not_by_their_addresses():
    torch = pytest.importorskip("torch")

    def network(seed):
        torch.manual_seed(seed)
        layers = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2))
        others = torch.eye(2).to_sparse(), torch.ones(2, 3).bfloat16().T, torch.empty(0)
        return layers, others

    first, again, other = network(1), network(1), network(2)
    assert version(first) == version(again) != version(other)


def test_a_set_of_plain_objects_has_one_version_wherever_they_lie_in_memory():
    digests = {
        version({SimpleCell(n) for n in Random(seed).sample(range(20), 20)}) for seed in range(3)
    }
    assert len(digests) == 1


class SimpleCell:
    def __init__(self, number):
        self.number = number
