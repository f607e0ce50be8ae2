"""The errors that users are meant to read."""

from os import PathLike


class AdornerError(Exception):
    """Bad input, told in one line: file, place, cause and remedy."""

    def __init__(self, cause: str, remedy: str, file: str | PathLike[str] | None = None, place: str | None = None):
        super().__init__(cause, remedy, file, place)
        self.cause, self.remedy, self.file, self.place = cause, remedy, file, place

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        return f"{where + ': ' if where else ''}{self.cause}. {self.remedy}."


class UsageError(AdornerError):
    """A request that cannot be met whatever the files hold."""
