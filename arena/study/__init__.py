"""Looking at one position or one match, outside any tournament."""
