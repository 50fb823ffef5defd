"""Every path that the server answers, and who may ask for it. Any other is refused."""

import re
from typing import Literal

from annotation import paths

Audience = Literal["anyone", "judge", "viewer", "lead"]

_PAGES = "|".join(page.stem for page in (paths.APP.parent / "pages").glob("*.py"))
# A page's path gives only Streamlit's empty frame. What is drawn in it is up to the page's own guard.
_PATHS: dict[Audience, re.Pattern[str]] = {
    "anyone": re.compile(
        r"/static/.+|/favicon\.\w+|/sign-in(/[^/]*)?|/sign-out|/_stcore/(health|host-config)"
    ),
    "judge": re.compile(rf"/(({_PAGES})/?)?|/_stcore/stream|/api/signed-in|/api/projects/\d+/judge/\w+"),
    # The only media are the tables of results on Evaluate, and the example files on Data.
    "viewer": re.compile(r"/api/projects/\d+/report|/media/.+"),
    "lead": re.compile(r"/api/projects/.+|/_stcore/upload_file/.+"),
}


def audience(path: str) -> Audience | None:
    return next((who for who, pattern in _PATHS.items() if pattern.fullmatch(path)), None)
