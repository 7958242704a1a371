"""Blocks as LaTeX that pdflatex compiles."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from wrapfs.report.document import Block, Heading, Picture, Table
from wrapfs.report.renderers.tabular import Tabular, tabular_of
from wrapfs.report.renderers.typesetting import OwnLatex, Typesetter

_COLUMN = 229  # points, in a two-column article
_NARROWEST_PAGE = 345  # points, in a one-column article
_LEAST_SCALE = 0.88  # a table that would shrink more is set sideways
_MOST_LINES = 44  # in one float
_MOST_LINES_SIDEWAYS = 34
_MOST_FLOATS = 20  # LaTeX stops when some fifty are waiting for a page
_PACKAGES = {
    "booktabs": r"\toprule",
    "graphicx": r"\resizebox",
    "longtable": r"\begin{longtable}",
    "pdflscape": r"\begin{landscape}",
    "rotating": r"\begin{sidewaystable*}",
}
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=1.5cm,includefoot]{geometry}
\usepackage{booktabs,graphicx,longtable,pdflscape}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
\raggedright"""
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_SIDEWAYS = r"\renewenvironment{table*}[1][]{\begin{sidewaystable*}}{\end{sidewaystable*}}"
# longtable needs pages of one column.
_ONE_COLUMN = r"\csname if@twocolumn\endcsname\onecolumn\aftergroup\twocolumn\fi"
_FULL_SIZE_CAPTION = r"\let\plainname\tablename\renewcommand{\tablename}{\normalsize\plainname}"
_LOOSE_CAPTION = r"\setlength{\emergencystretch}{\linewidth}"


def as_latex(
    blocks: Iterable[Block],
    standalone: bool = False,
    label: str = "",
    typeset: OwnLatex | None = None,
) -> str:
    """Render a fragment with numbered tables, or a whole document that keeps them in place.

    The first table can be referred to as tab:`label`. `typeset` has a user's LaTeX for some names.
    """
    body = "\n\n".join(_parts(blocks, standalone, label, Typesetter(typeset or {})))
    if standalone:
        return f"{_PREAMBLE}\n\n{body}\n\n\\end{{document}}"
    packages = ",".join(name for name, command in _PACKAGES.items() if command in body)
    return f"% Needs \\usepackage{{{packages}}}\n\n{body}"


def _parts(
    blocks: Iterable[Block], standalone: bool, label: str, setter: Typesetter
) -> Iterator[str]:
    tables = 0
    for block in blocks:
        if isinstance(block, Heading):
            yield rf"\section*{{{setter.sentence(block.text)}}}"
        elif isinstance(block, Table):
            yield from _table(block, standalone, "" if tables else label, setter)
            tables += 1
            if tables % _MOST_FLOATS == 0 and not standalone:
                yield r"\clearpage"
        elif isinstance(block, Picture):
            picture = f"{_SHRINK}\n\\includegraphics{{figures/{block.name}.pdf}}}}"
            yield _in_place(picture, setter.sentence(block.caption))
        else:
            yield setter.sentence(block)


def _table(table: Table, standalone: bool, label: str, setter: Typesetter) -> Iterator[str]:
    """Yield a table. If it has more columns than any page holds, its parts share one number."""
    for number, part in enumerate(table.split()):
        tabular = tabular_of(part, setter)
        titled = replace(part, title=table.title) if number else part
        caption = setter.sentence(titled.caption(continued=number > 0))
        is_long = tabular.lines > (_MOST_LINES_SIDEWAYS if _may_turn(tabular) else _MOST_LINES)
        if standalone and is_long:
            yield _long(tabular, rf"\caption*{{\normalsize {caption}}}", r"\caption*{(continued)}")
        elif standalone:
            yield _in_place(_shrunk(tabular), caption)
        else:
            reference = rf"\label{{tab:{label}}}" if label and not number else ""
            if number:
                yield r"\addtocounter{table}{-1}"
            caption = rf"\caption{{{caption}}}{reference}"
            continued = r"\caption[]{(continued)}"
            yield _long(tabular, caption, continued) if is_long else _float(tabular, caption)


def _may_turn(tabular: Tabular) -> bool:
    return _LEAST_SCALE * tabular.width > _NARROWEST_PAGE


def _shrunk(tabular: Tabular) -> str:
    start = rf"\begin{{tabular}}{{{tabular.columns}}}"
    content = [start, *tabular.head, *tabular.body, r"\bottomrule", r"\end{tabular}}"]
    return "\n".join([tabular.font, _SHRINK, *content])


def _in_place(content: str, caption: str) -> str:
    start = rf"\begin{{minipage}}{{\linewidth}}\centering {caption}\par\smallskip"
    return "\n".join([start, content, r"\end{minipage}\bigskip"])


def _float(tabular: Tabular, caption: str) -> str:
    environment = "table*" if tabular.width > _COLUMN else "table"
    lines = [
        rf"\begin{{{environment}}}[tp]\centering{_LOOSE_CAPTION}",
        rf"{caption}\smallskip",
        _shrunk(tabular),
        rf"\end{{{environment}}}",
    ]
    if _may_turn(tabular):
        turn = _if_narrower(_LEAST_SCALE * tabular.width, _SIDEWAYS)
        lines = [r"\begingroup", turn, *lines, r"\endgroup"]
    return "\n".join(lines)


def _long(tabular: Tabular, caption: str, continued: str) -> str:
    """Set a table that continues over pages. It cannot shrink, so it may reach into the margins."""
    lines = [
        tabular.font,
        r"\setlength{\LTleft}{0pt plus 1fil minus 1fil}\setlength{\LTright}{\LTleft}",
        rf"\setlength{{\LTcapwidth}}{{\linewidth}}{_LOOSE_CAPTION}",
        _FULL_SIZE_CAPTION,
        rf"\begin{{longtable}}{{{tabular.columns}}}",
        rf"{caption} \\",
        *tabular.head,
        r"\endfirsthead",
        rf"{continued} \\",
        *tabular.head,
        r"\endhead",
        r"\bottomrule\endfoot",
        *tabular.body,
        r"\end{longtable}",
    ]
    if tabular.width > _NARROWEST_PAGE:
        lines.insert(0, _if_narrower(tabular.width, r"\begin{landscape}"))
        lines.append(_if_narrower(tabular.width, r"\end{landscape}"))
    return "\n".join([r"\par\begingroup", _ONE_COLUMN, *lines, r"\endgroup\relax"])


def _if_narrower(points: float, latex: str) -> str:
    """Return LaTeX that applies only if the document's text is narrower than `points`."""
    return rf"\ifdim\textwidth<{points:.0f}pt {latex}\fi"
