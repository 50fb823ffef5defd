"""Text that must stay text in Markdown and in LaTeX, on one line."""

import re

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: "{" + sign + "}" for sign in "[*"}  # After a line's end they would be read as its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "−": "$-$"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
"""TeX would join `--` into a dash, and two commas or apostrophes into a quotation mark."""


def in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&]", r"\\\g<0>", _one_line(text))


def in_latex(text: str) -> str:
    """For LaTeX of 2020 or later, with no package."""
    parts = _LIGATURE.sub("\\1\n", _one_line(text)).split("\n")
    return "{}".join(part.translate(_LATEX) for part in parts)


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())
