"""A game against an agent: `arena play`, with a browser in place of the terminal."""
