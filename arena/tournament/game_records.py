"""A game's record as PGN and PDN write it: tags, and then numbered moves among comments."""

import re

TAG = re.compile(r'\[\s*(\w+)\s*"(.*?)"\s*\]')
MOVE_NUMBER = re.compile(r"\d+(?:\.+(?=[^\d.]|\d+[-x]|$)|\)$)")

_TOKEN = re.compile(
    r"""
      (?P<comment> \{[^}]*\} | ^%.* | (?<!\S);.* | ;(?!\S).* | (?<!\S)\#\s.* | ^\#.* )
    | (?P<unclosed> \{.* )
    | (?P<glyph> \$\d+ | (?: [!?]+ | \.+ | e\.p\. | [-+=/]*[+=][-+=/]* ) (?![^\s(){]) )
    | (?P<number> \d+\.+ )
    | (?P<word> (?: [^\s(){;$] | ;(?=\S) | \(\d\) )+ | \S )
    """,
    re.VERBOSE,
)
_RESULTS = {"*", "1-0", "0-1", "1/2-1/2", "1/2", "½-½", "2-0", "0-2", "1-1"}
_SCORE = re.compile(r"\d+-\d+")


class GameRecord:
    """Takes a record a line at a time, and keeps its tags and its main line."""

    def __init__(self, *, has_dice: bool) -> None:
        self.tags: dict[str, str] = {}
        self.words: list[str] = []
        """The moves and their numbers."""
        self.result: str | None = None
        self._results = _RESULTS - {"1-1"} if has_dice else _RESULTS
        self._is_in_comment = False
        self._variations = 0

    @property
    def unclosed(self) -> str | None:
        """The bracket that is still open, if any."""
        return "{" if self._is_in_comment else "(" if self._variations else None

    @property
    def text(self) -> str:
        """The record on one line, as `read_line` takes it."""
        moves = " ".join(self.words)
        if position := self.tags.get("fen"):
            return f"position fen {position} moves {moves}" if moves else position
        return moves or "position startpos"

    def add(self, line: str) -> None:
        while not self.unclosed and (tag := TAG.match(line)):
            self.tags[tag[1].lower()] = tag[2]
            line = line[tag.end() :].lstrip()
        was_in_comment, self._is_in_comment = self._is_in_comment, False
        for token in _TOKEN.finditer("{" + line if was_in_comment else line):
            if token.lastgroup == "unclosed":
                self._is_in_comment = True
            elif token.lastgroup in ("number", "word"):
                self._add_word(token[0])

    def _add_word(self, word: str) -> None:
        if word == "(":
            self._variations += 1
        elif self._variations:
            if word == ")":
                self._variations -= 1
        elif self.result:  # It was no result, then, or else the line is to be refused.
            self.words += [self.result, word]
            self.result = None
        elif word in self._results or self._is_score(word):
            self.result = word
        else:
            self.words.append(word.rstrip("!?"))

    def _is_score(self, word: str) -> bool:
        """Othello's records end in the count of discs, which the tag repeats."""
        return word == self.tags.get("result") and bool(_SCORE.fullmatch(word))
