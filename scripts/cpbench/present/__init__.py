"""Results in, tables and charts for people out."""
