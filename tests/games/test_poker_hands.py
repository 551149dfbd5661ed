from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from random import Random

import pytest

from arena_games.poker.hands import RANKS, place
from arena_games.poker.holdem import DECK, Holdem

KINDS = {10: 40, 166: 624, 322: 3_744, 1_599: 5_108, 1_609: 10_200, 2_467: 54_912}
KINDS |= {3_325: 123_552, 6_185: 1_098_240, 7_462: 1_302_540}
"""Each kind of hand's last place in Cactus Kev's list, and how many deals are of that kind."""


def test_each_kind_of_hand_has_its_published_places_and_frequency():
    deals = Counter()

    def count(cards, ways):
        number = place(tuple(cards))
        deals[min(last for last in KINDS if number <= last)] += ways

    for ranks in combinations_with_replacement(RANKS, 5):
        flushes = 4 if len(set(ranks)) == 5 else 0
        if ways := prod(comb(4, each) for each in Counter(ranks).values()):
            count(map("".join, zip(ranks, "cdhsc", strict=True)), ways - flushes)
        if flushes:
            count([f"{rank}s" for rank in ranks], flushes)
    assert deals == KINDS


@pytest.mark.parametrize("cards", [5, 6, 7])
@pytest.mark.parametrize("deck", [DECK, DECK[::4] + DECK[1::4], DECK[:16] + DECK[-4:]])
def test_a_hands_strength_is_phevaluators_as_in_the_first_release(cards, deck):
    peer, rng, game = pytest.importorskip("phevaluator"), Random(cards), Holdem()
    for _ in range(1_000):
        dealt = tuple(rng.sample(deck, cards))
        assert game.strength(dealt[:2], dealt[2:]) == -peer.evaluate_cards(*dealt)


def test_seven_cards_are_worth_their_best_five():
    rng = Random(0)
    for _ in range(200):
        dealt = tuple(rng.sample(DECK[:28], 7))
        assert place(dealt) == min(map(place, combinations(dealt, 5)))


def test_too_few_cards_have_no_strength():
    with pytest.raises(ValueError, match="5 to 7 cards, and not 2"):
        Holdem().strength(("As", "Ks"), ())
