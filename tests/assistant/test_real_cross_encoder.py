"""With the real library, and the default model from Hugging Face."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from annotation import DEFAULT_CROSS_ENCODER, AnnotationError, score_texts

pytestmark = [
    pytest.mark.slow,
    pytest.mark.sqlite,
    pytest.mark.skipif(not find_spec("sentence_transformers"), reason='the extra "cross-encoder" is absent'),
]

QUERY = "how long does a refund take"
PASSAGES = ["A refund takes five days.", "Our shop opens at nine.", "Orders are sent by post. " * 300]
ORACLE = """
import json, sys
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name, folder, query, *passages = sys.argv[1:]
model, tokenizer = AutoModelForSequenceClassification.from_pretrained(name), AutoTokenizer.from_pretrained(name)
model.save_pretrained(folder)
tokenizer.save_pretrained(folder)
inputs = (tokenizer(query, passage, truncation=True, return_tensors="pt") for passage in passages)
print(json.dumps([model(**each).logits.item() for each in inputs]))
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The model in a folder, and its logits from transformers alone."""
    folder = tmp_path_factory.mktemp("model")
    command = [sys.executable, "-c", ORACLE, DEFAULT_CROSS_ENCODER, folder, QUERY, *PASSAGES]
    return folder, json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_a_job_stores_the_models_logits(project, saved):
    rows = [{"query": QUERY, "doc_id": str(number), "passage": text} for number, text in enumerate(PASSAGES)]
    project.import_data(pairs=rows)
    assert project.score_pool(DEFAULT_CROSS_ENCODER).state == "finished"
    scores = project.hints().score.tolist()
    assert scores == pytest.approx(saved[1], abs=1e-3)
    assert scores[0] > 0 > max(scores[1:])


def test_a_folder_gives_the_same_scores(saved):
    assert score_texts([(QUERY, text) for text in PASSAGES], saved[0]) == pytest.approx(saved[1], abs=1e-3)


def test_a_model_that_brings_its_own_code_is_refused(saved, tmp_path):
    folder, mark = shutil.copytree(saved[0], tmp_path / "model"), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w').close()\nclass Module: ...\n")
    (folder / "modules.json").write_text('[{"idx": 0, "name": "0", "path": "", "type": "own.Module"}]')
    (folder / "config_sentence_transformers.json").write_text('{"model_type": "CrossEncoder"}')
    with pytest.raises(AnnotationError, match="needs code of its own"):
        score_texts([(QUERY, PASSAGES[0])], folder)
    assert not mark.exists()
