"""Files that lie beside the package in a checkout, and inside it once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent

APP = _HOME / "app.py"
SAMPLE_DATA = _HOME / "sample_data"
