"""The rules. Values in, values out, with the time and the dice as arguments."""
