"""The errors a user can cause. Each message is one plain sentence, fit to show as it is."""


class QBallError(Exception):
    """Anything that Q-Ball refuses to do, with the reason."""


class InputError(QBallError):
    """A file, scene or argument that cannot be used."""


class LibraryError(QBallError):
    """A stored game or saved item that is missing, damaged, too new or cannot be written."""


class ModelError(QBallError):
    """A model bundle that cannot be opened, or data that no model can be fitted to."""


class DownloadError(QBallError):
    """A download that failed or did not match the catalogue."""
