"""SQL. Each function takes a connection, so that callers can join them in one transaction."""
