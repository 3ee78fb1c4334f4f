"""The two ways in which a request or a child command can fail to answer."""


class NotSent(Exception):
    """It surely did nothing."""


class NoAnswer(Exception):
    """It may have acted."""
