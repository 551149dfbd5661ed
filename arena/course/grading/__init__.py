"""From a rubric and a folder of submissions to each student's points.

rubric     the file that says what earns points
terms      its game and limits, looked up
entrants   the students, each with one agent or the reason for none
matches    a ladder against the rubric's opponents
exams      positions and checks of a search, put to each agent outside any match
solutions  which moves are right in a file's positions
marks      points, with their reasons
records    what is kept beside the database
grade      runs them in turn
"""
