"""Submissions that are programs: a folder with a manifest, which says how to build and run it."""
