"""What a file can be imported as, what its columns can mean, and the names that people give them."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import lru_cache

from annotation.errors import InputError


class Kind(StrEnum):
    QUERIES = "queries"
    PASSAGES = "passages"
    PAIRS = "pairs"
    RUN = "run"
    LABELS = "labels"
    GOLD = "gold"
    MODEL_LABELS = "model_labels"

    @property
    def is_labels(self) -> bool:
        return self in (Kind.LABELS, Kind.GOLD, Kind.MODEL_LABELS)


class Role(StrEnum):
    QUERY_ID = "query_id"
    QUERY = "query"
    DESCRIPTION = "description"
    WEIGHT = "weight"
    """How much the query counts in a mean."""
    HISTORY = "history"
    """The conversation's turns before the query."""
    REFERENCE = "reference"
    """An answer that is known to be right."""
    DOC_ID = "doc_id"
    PASSAGE = "passage"
    TITLE = "title"
    IMAGE = "image"
    LINK = "link"
    SCORE = "score"
    RANK = "rank"
    RUN = "run"
    LABEL = "label"
    JUDGE = "judge"
    NOTE = "note"
    RATER = "rater"
    """One judge's labels, under that judge's name."""
    RETRIEVED = "retrieved"
    RETRIEVED_IDS = "retrieved_ids"
    RELEVANT = "relevant"
    RELEVANT_IDS = "relevant_ids"
    EVIDENCE = "evidence"
    """Quotes that answer the query, in whichever passage they stand."""
    TAG = "tag"
    FIELD = "field"
    HIDDEN = "hidden"
    IGNORE = "ignore"


Roles = dict[str, Role]
"""The role of each column, by its header."""
Columns = Mapping[str, str | Sequence[str] | Mapping[str, str | Sequence[str]]]
"""What a user says of columns: `{"passage": "name", "rater": ["Ann", "Bo"], "run.csv": {"ignore": "query"}}`."""
Stated = Sequence[tuple[str, Role]]
"""Headers as a user named them, with their roles."""

REPEATABLE = (Role.RATER, Role.TAG, Role.FIELD, Role.HIDDEN, Role.IGNORE)
RETRIEVED = (Role.RETRIEVED, Role.RETRIEVED_IDS)
RELEVANT = (Role.RELEVANT, Role.RELEVANT_IDS)
NAMING_PASSAGES = (Role.PASSAGE, Role.DOC_ID, *RETRIEVED, *RELEVANT)

MARKED_EVIDENCE = "evidence"
"""The header under which a table of labels has the quotes that each judge marked."""

# These four are never guessed: to give a column one is the lead's choice that judges see it in this way.
WITH_QUERY = (Role.HISTORY, Role.REFERENCE)
ADDRESSES = (Role.IMAGE, Role.LINK)
FIELD_ROLES = (*ADDRESSES, Role.FIELD)
"""All are stored as fields. The project's settings say which fields are images and links."""

QUERY_ROLES = (Role.QUERY_ID, Role.QUERY, Role.DESCRIPTION, Role.WEIGHT, *WITH_QUERY, Role.TAG)
_PASSAGE = (Role.DOC_ID, Role.PASSAGE, Role.TITLE, *FIELD_ROLES, Role.HIDDEN)
_LABEL = (Role.LABEL, Role.JUDGE, Role.NOTE, Role.RATER)
_LABELLED_PAIR = (*QUERY_ROLES, *_PASSAGE, *_LABEL, *RELEVANT, Role.IGNORE)
_LOG = (*RETRIEVED, Role.EVIDENCE, Role.RUN, Role.IGNORE)
KEY_ROLES = (*_PASSAGE, Role.SCORE, Role.RANK, Role.LABEL, Role.NOTE, Role.IGNORE)
"""Those that a key of the objects in a list can have."""
ROLES_OF: dict[Kind, tuple[Role, ...]] = {
    Kind.QUERIES: (*QUERY_ROLES, *_LOG),
    Kind.PASSAGES: (*_PASSAGE, Role.IGNORE),
    Kind.PAIRS: (*QUERY_ROLES, *_PASSAGE, *_LABEL, *_LOG),
    Kind.RUN: (*QUERY_ROLES, *_PASSAGE, Role.SCORE, Role.RANK, *_LOG),
    Kind.LABELS: (*_LABELLED_PAIR, Role.EVIDENCE),
    Kind.GOLD: (*_LABELLED_PAIR, Role.EVIDENCE),
    Kind.MODEL_LABELS: _LABELLED_PAIR,
}

JUDGE_WORDS = "judge annotator rater assessor labeler labeller reviewer coder worker grader evaluator"
# A bar divides plainer names from those that count only failing them. Two names of one tier raise a question.
_USUAL = {
    Role.QUERY_ID: "query_id qid question_id query_no query_number | topic_id topic_number topic_no",
    Role.QUERY: "query query_text question question_text user_input user_query search_query search_term "
    "query_string queries questions | search keyword keywords anchor input | prompt | topic",
    Role.DESCRIPTION: "query_description information_need | narrative | query_intent intent",
    Role.WEIGHT: "query_weight | weight | frequency freq query_frequency query_freq search_frequency query_count "
    "search_count search_volume query_volume searches num_searches total_searches monthly_searches",
    Role.DOC_ID: "docno | doc_id document_id passage_id pid corpus_id did chunk_id context_id doc_number "
    "document_number | product_id item_id article_id | sku asin | result_id",
    Role.PASSAGE: "passage passage_text doc_text document_text chunk_text page_content chunk retrieved_context "
    "retrieved_contexts retrieved_passage retrieved_text retrieved_chunk contexts | text contents content body "
    "| context document doc snippet abstract passages",
    Role.TITLE: "title | doc_title document_title passage_title product_title product_name | name | heading "
    "headline | product",
    Role.SCORE: "score similarity similarity_score relevance_score retrieval_score bm25_score",
    Role.RANK: "rank position pos ranking",
    Role.RUN: "run run_name retriever retriever_name system_name | system | run_id",
    Role.LABEL: "label relevance rating grade judgment judgement rel relevant is_relevant relevance_label "
    "relevance_grade esci_label labels",
    Role.JUDGE: " | ".join(
        " ".join(word + ending for word in group.split())
        for group in (JUDGE_WORDS, "user")
        for ending in ("", "_name", "_email", "_id")
    ),
    Role.NOTE: "note notes comment comments remark remarks reason explanation rationale",
    Role.RETRIEVED: "retrieved_contexts retrieved_context retrieved retrieved_passages retrieved_documents "
    "retrieved_docs retrieved_chunks retrieval_context | contexts passages documents docs chunks results hits "
    "ctxs source_documents | sources context",
    Role.RETRIEVED_IDS: "retrieved_context_ids retrieved_ids retrieved_doc_ids | context_ids doc_ids "
    "passage_ids chunk_ids",
    Role.RELEVANT: "reference_contexts reference_context ground_truth_contexts ground_truth_context "
    "relevant_passages positives positive_ctxs positive_passages",
    Role.RELEVANT_IDS: "reference_context_ids relevant_ids relevant_doc_ids relevant_docs expected_ids "
    "expected_doc_ids relevant_doc_id expected_doc_id",
    Role.EVIDENCE: "quote quotes evidence_text evidence evidences evidence_list excerpt excerpts gold_evidence "
    "gold_quote gold_quotes reference_quote reference_quotes supporting_quote supporting_quotes "
    "supporting_evidence evidence_quote evidence_quotes",
}
_LABEL_WORDS = (
    f"{JUDGE_WORDS} label rating grade judgment judgement relevance vote labels ratings grades judgments"
)
_SUMMARY_WORDS = (
    "final consensus gold majority median mean avg average agreed adjudicated resolved overall truth max min"
)
_MODEL_WORDS = "llm gpt chatgpt claude llama gemini ai predicted prediction pred"
_MEASURE_WORDS = (
    "rank ranking position pos similarity sim distance confidence probability prob bm rrf cosine clicks ctr"
)
_WORDS = {
    "judge": JUDGE_WORDS,
    "label": _LABEL_WORDS,
    "verdict": "verdict votes relevant correct human manual annotation annotations assessment",
    "summary": _SUMMARY_WORDS,
    "model": f"{_MODEL_WORDS} model auto",
    "measure": f"{_MEASURE_WORDS} score",
    "not a label": f"{_MEASURE_WORDS} {_USUAL[Role.NOTE]} id index no count num number n has stock total seconds "
    "time at price year page round",
    "telling": f"{_LABEL_WORDS} {_SUMMARY_WORDS} {_MODEL_WORDS} {_MEASURE_WORDS} score scores votes "
    "relevant rel qrel run system retriever ranker reranker method reason reasoning "
    "explanation rationale verdict clicked correct positive negative target judged",
    "reference": "reference relevant truth gt gold expected positive positives",
    "system": "retriever method strategy pipeline variant config index model experiment engine mode",
    "event": "task request trace session user annotation row",
}
WORDS = {meaning: set(spelled.split()) for meaning, spelled in _WORDS.items()}
"""What a word hints at, wherever in a header it stands."""


@lru_cache(4096)
def plain(name: str) -> str:
    """A header without its case, spaces and punctuation: `Query ID` and `query-id` are both `queryid`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def names(spelled: str) -> list[str]:
    return [plain(name) for name in spelled.split()]


def name_tiers(wanted: Role | str) -> list[list[str]]:
    """A role's usual names, or names that are spelled as theirs are."""
    return [names(tier) for tier in (_USUAL[wanted] if isinstance(wanted, Role) else wanted).split("|")]


USUAL_NAMES = {role: [name for tier in name_tiers(role) for name in tier] for role in _USUAL}
"""For each role, the likeliest name first."""
DESCRIPTIONS = "product_description description"
"""A product's text, if nearly every product has one."""
ANSWERS = "answer response actual_output generated_answer output completion result"
"""What a bot said. It is the passage only in a file of passages, or if the user says so."""
KNOWN_NAMES = frozenset({"id", "description", "answer", "url"}).union(
    *(usual for role, usual in USUAL_NAMES.items() if role is not Role.WEIGHT)
)
"""Those that mark a header. `weight` could be a query, and `query_count` the unsplit line `query,count`."""


def stated_roles(columns: Mapping[str, str | Sequence[str]] | None) -> list[tuple[str, Role]]:
    """Each header that a user named, with its role."""
    stated = []
    for name, headers in (columns or {}).items():
        role = next((role for role in Role if plain(role) == plain(name)), None)
        if role is None:
            raise InputError(f'"{name}" is not a role that a column can have. Use {", ".join(Role)}.')
        stated += [
            (str(header), role) for header in ([headers] if isinstance(headers, str | int) else headers)
        ]
    return stated
