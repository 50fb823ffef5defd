"""See `sentence_transformers.py` beside this file."""

import json
from pathlib import Path
from types import SimpleNamespace


class AutoConfig:
    @staticmethod
    def from_pretrained(name, *, trust_remote_code):
        assert trust_remote_code is False
        return SimpleNamespace(**json.loads(Path(name, "config.json").read_text()))
