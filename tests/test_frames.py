import subprocess
import sys

# Polars' stand-in for numpy fills itself on first use. A second thread that is doing the same then fails.
POLARS_FIRST = """
from polars._dependencies import numpy as stand_in
import annotation.frames
print("ndarray" in vars(stand_in))
"""


def test_polars_has_found_numpy_before_any_thread_uses_it():
    result = subprocess.run([sys.executable, "-c", POLARS_FIRST], capture_output=True, text=True)
    assert result.stdout == "True\n", result.stderr
