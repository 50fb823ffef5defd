"""A query's text as plain words in the query languages of search engines."""

import re

_OPERATOR_WORD = r"(?<!\S)(?=(?:AND|OR|NOT)(?!\S))"


def lucene(text: str) -> str:
    """For Lucene's classic syntax, which Solr's parsers `lucene` and `edismax` read too."""
    return re.sub(_OPERATOR_WORD, r"\\", _backslashed(text, r'+\-=&|!(){}\[\]^"~*?:\\/'))


def query_string(text: str) -> str:
    """Elasticsearch and OpenSearch read `<` and `>` as a range, with or without a backslash."""
    return lucene(re.sub("[<>]", " ", text))


def simple_query_string(text: str) -> str:
    return _backslashed(text, r'+\-|"*()~\\')


def wildcard(text: str) -> str:
    return _backslashed(text, r"*?\\")


def regexp(text: str) -> str:
    return _backslashed(text, r'.?+*|{}\[\]()"\\#@&<>~^$')


def dismax(text: str) -> str:
    """Solr's `dismax` escapes backslashes itself, so its few operators can only be taken out."""
    words = re.sub(r'"|(?<![^\s"])[-+&|]+', " ", text)
    return re.sub(r"\b(AND|OR|NOT)\b", lambda word: word[0].lower(), words)


def _backslashed(text: str, characters: str) -> str:
    return re.sub(f"[{characters}]", r"\\\g<0>", text)
