"""A spreadsheet as examples: files.py finds cells, layout.py a table, and the rest X and y."""

from marginlab.tables.table import Table, read_table

__all__ = ["Table", "read_table"]
