"""Exceptions. A file that cannot be read or written raises an `OSError`."""


class Error(Exception):
    """The base of Sprig's exceptions. The message names the place, the cause and the fix."""


class ModelError(Error, ValueError):
    """A model is damaged, or cannot do what was asked."""


class DataError(Error, ValueError):
    """A text, a treebank or a file of commands cannot be used."""


class SettingsError(Error, ValueError):
    """A setting or an option is wrong."""


class PatternError(Error, ValueError):
    """A pattern is wrong, or passes a limit in a sentence."""


class OutputError(Error):
    """Writing the output would destroy something."""


class BudgetError(Error):
    """A model does not fit the flash or the RAM."""


class CheckpointError(Error):
    """A checkpoint is damaged, or comes from another run."""


class TrainingError(Error):
    """Training itself failed, as when its loss diverges."""


class SprigWarning(UserWarning):
    """Something in the input that may need mending."""
