"""Which attributes of an ARFF file are labels: Mulan's XML file says, or else MEKA's -C option."""

import re
from pathlib import Path

from defusedxml import DefusedXmlException, ElementTree

from wrapfs.data.arff_rows import Table
from wrapfs.data.columns import ask_for_labels, counted
from wrapfs.errors import InputError, unknown
from wrapfs.text import read_text

_COUNT = re.compile(r"(?:^|[\s:])-C\s*(-?\d{1,9})")
_MOVED = re.compile(r"weka\.filters\.unsupervised\.attribute\.(Reorder|Remove)\b")


def find_xml(path: Path) -> Path | None:
    """Find the label file beside `path`: a-test.arff has a-test.xml or a.xml."""
    stem = re.sub(r"(\.arff)?(\.gz)?$", "", path.name, flags=re.IGNORECASE)
    whole = re.sub(r"([-_](train|test|sparse))+$", "", stem, flags=re.IGNORECASE)
    candidates = (path.with_name(name + end) for name in (stem, whole) for end in (".xml", ".XML"))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def label_columns(table: Table, xml: Path | None) -> list[int]:
    """The positions of the labels, in the ARFF file's order."""
    if xml is None:
        return _from_relation(table)
    positions = {attribute.name: i for i, attribute in enumerate(table.attributes)}
    names = _label_names(xml)
    for name in names:
        if name not in positions:
            problem = unknown("attribute", name, positions)
            raise InputError(f"{xml} names a label that {table.path} lacks: {problem}")
    return sorted({positions[name] for name in names})


def _label_names(xml: Path) -> list[str]:
    try:
        root = ElementTree.fromstring(read_text(xml).lstrip())
    except DefusedXmlException:
        raise InputError(f"{xml}: bad XML for a label file: entities are not allowed") from None
    except ElementTree.ParseError as error:
        raise InputError(f"{xml}: expected a Mulan label file, found bad XML: {error}") from None
    names = [label.get("name", "") for label in root.iterfind(".//{*}label")]
    if not names or not all(names):
        found = "one without a name" if names else "none"
        raise InputError(f'{xml}: expected <label name="..."> elements, found {found}')
    return names


def _from_relation(table: Table) -> list[int]:
    if not (match := _COUNT.search(table.relation)):
        also = "; or put a Mulan XML file of the same name beside it"
        raise ask_for_labels(table.path, table.attributes[-1].name, also)
    count, width = int(match[1]), len(table.attributes)
    if moved := _MOVED.search(table.relation, match.end()):
        raise InputError(
            f"{table.path}: @relation says -C {count}, but Weka's {moved[1]} filter has changed "
            "the columns since; name the labels with the option 'labels' (--labels)"
        )
    return counted(table.path, count, width, "-C")
