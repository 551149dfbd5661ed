def test_observers_hear_of_each_match_and_one_that_fails_stops_nothing(terminal):
    source = """
        import arena
        @arena.hookimpl
        def arena_match_finished(match): print("heard", match.number, *match.agents)
        @arena.hookimpl
        def arena_tournament_finished(tournament): print("ended", tournament.matches)
    """
    terminal.write("class/listens.py", source)
    terminal.write("class/fails.py", source.replace("print", "exit"))
    heard = terminal(
        "run", "tictactoe", "random", "greedy", "--plugins", "class", "--isolation", "none"
    ).stderr
    assert "heard 1 random greedy" in heard and "heard 2 greedy random" in heard
    assert "ended 2" in heard
    assert heard.count("plugin fails's hooks are turned off") == 1
