"""A course, from the download to the gradebook: collecting, grading, sheets and feedback."""
