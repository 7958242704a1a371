"""The one kind of note that wrapfs gives about data, fits and statistics."""

from typing import Self


class Note(str):
    """A sentence for the user, with a code and a subject for programs.

    It is a string, so it prints as its text. Code that sorts, merges or counts notes reads `code`
    and `subject`, and never the text. Given to `warnings.warn`, it keeps both.

    >>> note = Note("constant-feature", "'age' never varies", subject="age")
    >>> print(note.code, note.subject, note, sep=" | ")
    constant-feature | age | 'age' never varies
    """

    code: str  # the kind of note, in lower case with hyphens
    subject: str  # the column, method, data set or file that it is about; empty for the whole

    def __new__(cls, code: str, text: str, subject: str = "") -> Self:
        note = super().__new__(cls, text)
        note.code = code
        note.subject = subject
        return note

    def __getnewargs__(self) -> tuple[str, str, str]:  # type: ignore[override]
        return self.code, str(self), self.subject

    def as_record(self) -> dict[str, str]:
        """Return it as JSON holds it. `Note(**record)` gives it back."""
        return {"code": self.code, "subject": self.subject, "text": str(self)}

    def about(self, subject: str) -> "Note":
        """Return this note for a wider audience, with `subject` named in front of its text."""
        return Note(self.code, f"{subject}: {self}", subject)
