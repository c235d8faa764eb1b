"""The one reader and writer of tables: CSV and its relatives, and xlsx."""

from symdecide.tables.numerals import is_missing
from symdecide.tables.reader import read_table
from symdecide.tables.table import DataTable, folded
from symdecide.tables.writer import check_table_name, table_text, write_table

__all__ = [
    "DataTable",
    "check_table_name",
    "folded",
    "is_missing",
    "read_table",
    "table_text",
    "write_table",
]
