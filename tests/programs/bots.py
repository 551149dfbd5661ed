"""Programs to play with. They are in Python, without `site`, so that each starts in 10 ms."""

import sys
import textwrap

from arena.text.commands import quote

PYTHON = f"{quote(sys._base_executable)} -S"
LOOP = """
import sys
def say(*fields): print(*fields, sep="\\t", flush=True)
for line in sys.stdin:
    word, *fields = line.rstrip("\\n").split("\\t")
{each}
    if word == "start":
{start}
    elif word == "legal":
        legal = fields
    elif word == "go":
{go}
"""
ECHO = "sys.stderr.write(line)"


def source(go="say('move', legal[0])", *, start="say('ready')", each="pass"):
    def body(code, depth):
        return textwrap.indent(textwrap.dedent(code).strip(), "    " * depth)

    return LOOP.format(each=body(each, 1), start=body(start, 2), go=body(go, 2))


def bot(terminal, *parts, **named):
    """The entrant's text."""
    return f"program:command={PYTHON} {terminal.write('bot.py', source(*parts, **named))}"


def submit(terminal, name, *, manifest="", **named):
    terminal.write(f"class/{name}/bot.py", source(**named))
    text = f"run = '''{PYTHON} bot.py '''\n{textwrap.dedent(manifest)}"
    return terminal.write(f"class/{name}/arena-program.toml", text).parent
