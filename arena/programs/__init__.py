"""Agents that are programs in any language, and speak lines of text.

agent     `Program`, which relays a match to one
lines     what each line says
process   starts the program, and reads it without ever blocking for good
"""
