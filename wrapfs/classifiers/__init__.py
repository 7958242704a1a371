"""Multi-label classifiers, one method per file."""
