"""What can go wrong when a retriever is asked."""

from annotation.errors import AnnotationError


class RetrieverError(AnnotationError):
    """A retriever gave no whole answer, and asking again would not help."""


class TransientError(RetrieverError):
    """It may do better next time."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds for which it asked to be left alone."""


class NoAnswerError(TransientError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"It timed out, with no answer within {seconds:g} s.")
