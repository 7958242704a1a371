"""One renderer for each format. Each escapes the plain text that it is given."""
