"""The program that runs a cross-encoder: `python worker.py MODEL NICENESS`. It imports nothing of this package.

Each line that it reads is a JSON list of [query, passage], and it answers each with a line `{"scores": […]}`.
Its first line has no scores, and says that the model is loaded. A line `{"problem": …}` is its last. It ends when
its input does, so it does not outlive the process that started it.
"""

import json
import math
import os
import signal
import sys
from collections.abc import Iterator
from typing import Any

_CROSS_ENCODERS = ("ForSequenceClassification", "ForCausalLM")
_MAX_TOKENS = 512
_BATCH = 8
"""Pairs of about the same length go together. On a CPU, a larger batch only adds padding."""


def _load(name: str) -> Any:
    import sentence_transformers
    from transformers import AutoConfig

    # Earlier versions run the code in a model's folder, whatever they are told.
    if int(sentence_transformers.__version__.partition(".")[0]) < 6:
        raise ValueError('It needs sentence-transformers 6 or newer: pip install ".[cross-encoder]"')
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    # The library would give any other model a last layer of random weights, and so random scores.
    if not any(kind.endswith(_CROSS_ENCODERS) for kind in config.architectures or ()):
        raise ValueError("It is another kind of model, such as one for embeddings. Choose a reranker.")
    # Weights in a pickle could hold code too.
    model = sentence_transformers.CrossEncoder(
        name, trust_remote_code=False, model_kwargs={"use_safetensors": True}
    )
    if model.num_labels != 1:
        raise ValueError(
            f"It gives {model.num_labels} scores for a pair, and a hint is one. Choose a reranker."
        )
    model.max_seq_length = min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)
    return model


def _answers(name: str) -> Iterator[list[float]]:
    model = _load(name)
    yield []
    for line in sys.stdin:
        # No sigmoid: it would squeeze the best passages together.
        found = model.predict(
            json.loads(line), batch_size=_BATCH, activation_fn=lambda logits: logits, show_progress_bar=False
        )
        scores = [float(score) for score in found]
        if not all(map(math.isfinite, scores)):
            raise ValueError("It gave a score that is not a finite number.")
        yield scores


def _explained(error: Exception) -> str:
    if "trust_remote_code" in str(error):  # The libraries' advice would be to allow it.
        return "It needs code of its own, which is never run here. Score with it elsewhere, and import the scores."
    return str(error) or type(error).__name__


def main(name: str, niceness: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the process that started this one.
    if sys.platform != "win32":
        os.nice(int(niceness))
    # Whatever the libraries print goes to stderr, and not among the answers.
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        try:
            for scores in _answers(name):
                print(json.dumps({"scores": scores}), file=answers, flush=True)
        except Exception as error:
            print(json.dumps({"problem": _explained(error)}), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
