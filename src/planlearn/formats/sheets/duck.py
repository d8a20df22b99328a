"""A DuckDB that installs nothing, and sees none of Python's variables."""

import duckdb


def connect(memory: str = "64MB", spill_to: str = "") -> duckdb.DuckDBPyConnection:
    return duckdb.connect(
        config={
            "memory_limit": memory,
            "temp_directory": spill_to,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
