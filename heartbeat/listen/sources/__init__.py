"""One module for each source. Its read(home, source, cursors) gives new turns and moves the cursors."""
