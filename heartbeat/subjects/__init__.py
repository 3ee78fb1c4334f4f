"""What there is to say: a module for each kind of message, and their order in kinds.py."""
