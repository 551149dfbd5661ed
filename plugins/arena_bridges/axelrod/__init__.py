"""The strategies of the Axelrod library, as agents."""
