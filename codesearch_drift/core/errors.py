"""Exit codes, and the errors that end in exit 2."""

CLEAN = 0
FINDINGS = 1
COULD_NOT_CHECK = 2

# What the message of a `TimeLimit` says of the program.
NOT_FINISHED = "did not finish within"


class CheckError(Exception):
    """The check could not be made. Each argument is a message that names a cause."""

    def __str__(self) -> str:
        return "; ".join(map(str, self.args))


class TimeLimit(CheckError):
    """A program ran past its time limit and was ended."""
