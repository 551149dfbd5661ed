"""Reading stored results: the `Database` class, replays, transcripts and dates."""
