"""The one reader and writer of tables: CSV and its relatives, and xlsx."""
