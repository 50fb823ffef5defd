"""The kinds of named retriever, one file each."""

from annotation.retrievers.kinds.base import Retriever
from annotation.retrievers.kinds.bm25 import Bm25
from annotation.retrievers.kinds.function import PythonFunction
from annotation.retrievers.kinds.http import HttpEndpoint
from annotation.retrievers.kinds.opensearch import OpenSearch
from annotation.retrievers.kinds.solr import Solr

KINDS: dict[str, type[Retriever]] = {
    "opensearch": OpenSearch,
    "elasticsearch": OpenSearch,
    "solr": Solr,
    "http": HttpEndpoint,
    "python": PythonFunction,
    "bm25": Bm25,
}
