"""The error that users are meant to read."""


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause, in one line."""
