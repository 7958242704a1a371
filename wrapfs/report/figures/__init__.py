"""Figures, drawn with Matplotlib, which no other package imports."""
