"""Feature selectors, one method per file."""
