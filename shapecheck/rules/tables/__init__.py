"""What pandas does to the columns of a table, for the prelude."""

from shapecheck.rules.tables import changes, contents, selection

__all__ = ["changes", "contents", "selection"]  # importing them fills `table.OPERATIONS`
