def test_listings_show_traits_options_with_defaults_and_origin(terminal):
    games = {row["name"]: row for row in terminal.rows("games")}
    assert games["connect4"]["options"] == {"rows": 6, "columns": 7}
    assert games["connect4"]["origin"].startswith("game-agent-arena")
    assert (games["kuhn"]["hidden"], games["dilemma"]["zero_sum"]) == (True, False)
    assert "rows=6 columns=7" in terminal("games").stdout
    fitting = {row["name"] for row in terminal.rows("agents", "--game", "backgammon")}
    assert {"random", "expectiminimax", "mcts"} <= fitting
    assert not {"alphabeta", "density", "tit_for_tat"} & fitting
