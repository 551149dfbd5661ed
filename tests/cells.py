"""Runs code as a notebook runs a cell: in `__main__`, under a file's name that no file has."""

import itertools
import linecache
import textwrap

_numbers = itertools.count(1)


def run_cell(code, namespace=None):
    """Returns the namespace, in which a later cell may run."""
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    code, file = textwrap.dedent(code), f"<cell {next(_numbers)}>"
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    exec(compile(code, file, "exec"), namespace)
    return namespace
