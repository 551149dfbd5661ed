"""Text from outside: users' files, source code, tracebacks, and what is safe to print."""
