"""A cross-encoder in a process of its own, so that it never holds up a judge and its memory is given back."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from annotation.assistant.scoring import choice
from annotation.errors import AnnotationError, InputError
from annotation.wording import brief, storable

PAIRS_AT_ONCE = 64
_MAX_CHARACTERS = 10_000
"""Far more of a text than a model reads."""
_WORKER = Path(__file__).with_name("worker.py")


def check_cross_encoder_installed() -> None:
    if find_spec("sentence_transformers") is None:
        raise AnnotationError(
            'Scoring with a cross-encoder needs the extra "cross-encoder": pip install ".[cross-encoder]"'
        )


def score_texts(
    pairs: Iterable[tuple[str, str]],
    model: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
) -> list[float]:
    """A cross-encoder's score for each (query, passage), in their order. Higher is more relevant.

    `model` is a folder, or a name on Hugging Face, which is downloaded on first use. Each call loads it anew.
    """
    texts = list(pairs)
    with closing(CrossEncoderProcess(choice.named(model), threads)) as process:
        process.wait_until_loaded()
        starts = range(0, len(texts), PAIRS_AT_ONCE)
        return [score for start in starts for score in process.score(texts[start : start + PAIRS_AT_ONCE])]


class CrossEncoderProcess:
    """Runs `worker.py`. `multiprocessing` would run the user's main script again, and so start a second job."""

    def __init__(self, model: str, threads: int | None, niceness: int = 0) -> None:
        check_cross_encoder_installed()
        cores = os.cpu_count() or 1
        if threads is not None and not 1 <= threads <= cores:
            raise InputError(f"threads must be from 1 to {cores}, this machine's cores, not {threads}.")
        self.model = model
        limit = str(threads or min(max(cores // 2, 1), 4))
        environment = (
            os.environ
            | {
                "OMP_NUM_THREADS": limit,
                "MKL_NUM_THREADS": limit,
                "TOKENIZERS_PARALLELISM": "false",
                "HF_HUB_DISABLE_TELEMETRY": "1",
                "DISABLE_SAFETENSORS_CONVERSION": "1",  # It would ask a service of Hugging Face's to convert a model.
            }
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", _WORKER, model, str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            text=True,
        )
        assert self._process.stdin and self._process.stdout
        self._questions, self._answers = self._process.stdin, self._process.stdout

    def wait_until_loaded(self) -> None:
        self._answer("could not be loaded")

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        cut = [[storable(text[:_MAX_CHARACTERS]) for text in pair] for pair in pairs]
        with suppress(OSError):  # The missing answer then says that the process has ended.
            print(json.dumps(cut), file=self._questions, flush=True)
        return self._answer("could not score the pairs")

    def close(self) -> None:
        """Also ends a wait for an answer on another thread."""
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._questions.close()
        self._answers.close()

    def _answer(self, failing: str) -> list[float]:
        match json.loads(self._answers.readline() or "{}"):
            case {"scores": list(scores)}:
                return scores
            case {"problem": str(problem)}:
                why = brief(problem)
            case _:
                why = f"Its process ended with status {self._process.wait()}. It may have run out of memory."
        raise AnnotationError(f'The cross-encoder "{self.model}" {failing}. {why}')
