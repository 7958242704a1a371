"""The generated part of docs/hierarchies.md."""

from collections.abc import Iterator

from scripts.pages import STUDIES
from wrapfs.report.document import Block
from wrapfs.report.tables.comparison import rival_table
from wrapfs.results.pool import gather
from wrapfs.stats.published import against_rivals


def hierarchy_scores() -> Iterator[Block]:
    yield rival_table(against_rivals(gather([STUDIES / "hierarchical"])))


PARTS = (hierarchy_scores,)
