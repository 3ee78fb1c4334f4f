"""The typer commands. They parse, call and print."""
