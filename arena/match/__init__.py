"""One match: a spec goes in, the referee plays it with the seats, and a record comes out."""
