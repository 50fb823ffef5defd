"""Stands in for the library, in the cross-encoder's process. A model is a folder that says how it behaves.

A pair's score is the number of its passage's words that are in its query, less a half.
"""

import json
import os
import time
from pathlib import Path

__version__ = "6.0.0"


class CrossEncoder:
    num_labels, max_seq_length = 1, 512

    def __init__(self, name, *, trust_remote_code, model_kwargs):
        assert (trust_remote_code, model_kwargs) == (False, {"use_safetensors": True})
        print("Libraries print things.")
        self.folder, self.batches = Path(name), 0
        (self.folder / "pid").write_text(str(os.getpid()))
        self._wait()

    def predict(self, pairs, **options):
        self.batches += 1
        with (self.folder / "read").open("a") as read:
            read.writelines(json.dumps(pair) + "\n" for pair in pairs)
        self._wait()
        return [sum(word in query.split() for word in passage.split()) - 0.5 for query, passage in pairs]

    def _wait(self):
        while (self.folder / f"hold-{self.batches}").exists():
            time.sleep(0.01)
        if (self.folder / f"crash-{self.batches}").exists():
            os._exit(9)
