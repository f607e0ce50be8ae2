"""Ctrl-C and `kill`, whatever they arrive as."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unmasking_interrupts() -> Iterator[None]:
    """One that comes while a compiled loop returns is wrapped in a SystemError, and would pass for a file's fault."""
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, Exception):
            cause = cause.__cause__ or cause.__context__
        if cause:
            raise cause from None
        raise
