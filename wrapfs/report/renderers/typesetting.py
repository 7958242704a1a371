"""Text as LaTeX, and a close guess of the room that it takes in Computer Modern at 8 pt."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

_GREEK = "alpha beta gamma delta epsilon theta kappa lambda mu pi rho sigma tau phi chi omega"
_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # which \\ would take as its own
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for name in _GREEK.split()
    },
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "±": r"$\pm$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "•": r"$\bullet$",
    "◦": r"$\circ$",
    "∞": r"$\infty$",
    "²": "$^2$",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
}
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0307\u0308\u030a\u030c\u0327")
_POINTS = {
    **dict.fromkeys("il.,:;'![]|", 2.4),
    **dict.fromkeys(" -jf", 2.9),
    **dict.fromkeys("()rstI", 3.4),
    **dict.fromkeys("0123456789/acegoz•◦↑↓", 4.3),
    **dict.fromkeys("bdhknpquvxy_JS", 4.8),
    **dict.fromkeys("mMW%@&—∞", 8.8),
}
_OTHER_POINTS = 6.7
_BOLD = 1.16
_LONGEST_WORD = 150.0  # in a caption, which may be as narrow as a column
# What may follow a name in a cell, and in a sentence.
_CELL_END = r"(?=$|\[| [↑↓]| \((?:imported|quoted|sample of \d+)\))"
_WORD_END = r"(?=[,.:;]?(?:\s|$)|\[)"


class Box(NamedTuple):
    latex: str
    width: float  # in points
    lines: int = 1


@dataclass(frozen=True)
class Typesetter:
    own: Mapping[str, str] = field(default_factory=dict)  # a user's LaTeX, by its text

    def sentence(self, text: str) -> str:
        return self._box(text, r"(?<!\S)", _WORD_END, _LONGEST_WORD).latex

    def cell(self, text: str, widest: float, bold: bool = False) -> Box:
        """Text that is wider than `widest` points goes on several lines."""
        text = re.sub(" (?=[•◦]$)", "", text)  # or a mark might seem to be the next cell's
        latex, width, _ = self._box(text, "^", _CELL_END, widest)
        if bold:
            latex = rf"\textbf{{{latex}}}"
            width *= _BOLD
        if width <= widest:
            return Box(latex, width)
        lines = math.ceil(1.3 * width / widest)  # as lines are seldom full
        return Box(rf"\parbox[t]{{{widest:g}pt}}{{\raggedright {latex}\strut}}", widest, lines)

    def _box(self, text: str, before: str, after: str, widest: float) -> Box:
        names = "|".join(map(re.escape, sorted(self.own, key=len, reverse=True)))
        pieces = re.split(f"{before}({names}){after}", text) if names else [text]
        latex = ""
        width = 0.0
        for position, piece in enumerate(pieces):
            if position % 2:
                latex += f"{{{self.own[piece]}}}"
                width += _width(re.sub(r"\\[a-zA-Z]+\{|[${}^_]", "", self.own[piece]))
            else:
                latex += " ".join(_word(word, widest) for word in piece.split(" "))
                width += _width(piece)
        return Box(latex, width)


def _word(word: str, widest: float) -> str:
    """Escape a word. If it is too wide for any line, it may break anywhere."""
    characters = list(map(_character, word))
    if _width(word) * _BOLD > widest:
        return r"\allowbreak{}".join(characters)
    return "".join(characters).replace("--", "-{}-")


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    return character if _is_plain(character) else f"{{[}}U+{ord(character):04X}{{]}}"


def _is_plain(character: str) -> bool:
    """Tell whether pdflatex has a glyph for the character. It stops at one that it lacks."""
    base, *marks = list(unicodedata.normalize("NFD", character))
    accented = character < "\u0180" and base.isalpha() and set(marks) <= _ACCENTS
    return (" " <= base <= "~" and (not marks or accented)) or character in "ßæÆøØłŁœŒ"


def _width(text: str) -> float:
    printed = "".join(c if c in _SPECIAL or _is_plain(c) else "[U+AAAA]" for c in text)
    return sum(_POINTS.get(character, _OTHER_POINTS) for character in printed)
