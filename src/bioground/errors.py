"""The errors that bioground raises on purpose. Their messages are written for the user."""

from os import PathLike


class BiogroundError(Exception):
    """Base of every expected failure. The command line prints it and exits with status 2."""


class InputError(BiogroundError, ValueError):
    """Something the user gave us cannot be used."""

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, row: int | None = None) -> None:
        place = [str(file)] if file is not None else []
        place += [f"row {row}"] if row is not None else []
        super().__init__(f"{', '.join(place)}: {cause}" if place else cause)
        self.cause, self.file, self.row = cause, file, row


class DataError(BiogroundError):
    """Reference data is missing, faulty or could not be fetched."""


class ModelError(BiogroundError):
    """No request to this model can succeed, as with a wrong key, so the run stops."""


class NoReply(BiogroundError):
    """One request failed. Its row says so, and the others go on."""


class WaitingForBatch(BiogroundError):
    """Requests were written to a batch file. The command line exits with status 3."""


class DryRun(BiogroundError):
    """Nothing was sent. The message is the estimate."""


class TooLong(NoReply):
    """The prompt does not fit into the model's context."""
