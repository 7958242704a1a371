"""Data sets, their readers and the catalog."""
