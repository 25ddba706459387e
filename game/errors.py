"""The error that the command line shows as one line."""


class UserError(ValueError):
    """Something the user can mend. The message is one line, and names the cause."""
