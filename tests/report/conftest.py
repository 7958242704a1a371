import pytest

from wrapfs.report.document import Picture


@pytest.fixture
def drawn(monkeypatch):
    """The figures of a report by name. They are not rendered, which is slow."""
    figures = {}

    def keep(figure, name, caption):
        figures[name] = figure
        return Picture(name, caption, b"", b"")

    for module in ("sections", "studies", "answer"):
        monkeypatch.setattr(f"wrapfs.report.{module}.picture", keep)
    return figures
