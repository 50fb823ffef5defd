"""Reserve, label, skip, undo, expire, resend, assign and hand on in any order, beside a plain model."""

from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import bindparam, select

from annotation.clock import MINUTE
from annotation.judging.sent import SentJudgment
from annotation.judging.stored import judgments
from annotation.store.tables import JudgeRow, KeeperRow, PairRow, PassageRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT
from tests.helpers import fill, ids, judge_all, store_of

JUDGES = ["ann", "bo", "cy"]
SEATS = 2
judges, places = st.sampled_from(JUDGES), st.integers(0, 100)
queries = st.sampled_from(["q0", "q1"])
KEEPERS = (
    select(JudgeRow.name)
    .join_from(KeeperRow, JudgeRow)
    .join(QueryRow, QueryRow.pk == KeeperRow.query_pk)
    .where(KeeperRow.project_pk == PROJECT, QueryRow.query_id == bindparam("query"))
)
TAG = {"topic": "tax"}


@pytest.mark.parametrize("same_judges", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_queue_keeps_its_promises_in_any_order_of_events(workspace, clock, same_judges):
    names = count()

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.project = workspace.create_project(
                f"p{next(names)}", judges_per_pair=SEATS, same_judges=same_judges
            )
            self.pairs = fill(self.project, 2, 2)
            self.given = {judge: [] for judge in JUDGES}
            self.labels, self.sent = {}, []
            self.assignments, self.tagged = {judge: set() for judge in JUDGES}, set()
            self.kept, self.undone = {}, set()
            for judge in JUDGES:
                self.project.next_pairs(judge, 0)

        def assignees(self, query):
            named = {query, "tag" if query in self.tagged else None}
            return {judge for judge in JUDGES if named & self.assignments[judge]}

        def keepers(self, query):
            with store_of(self.project).read() as tx:
                return set(tx.execute(KEEPERS, query=query).scalars())

        def may_take(self, judge, query):
            keepers = self.keepers(query)
            return judge in (self.assignees(query) or JUDGES) and (judge in keepers or len(keepers) < SEATS)

        def send(self, judge, pair, kind, label=None):
            action = SentJudgment(*pair, kind, label, uid=f"id{len(self.sent)}")
            judgments.record(store_of(self.project), judge, action)
            self.sent.append((judge, action))

        def labelled_by(self, pair):
            return {judge for judge, labelled in self.labels if labelled == pair}

        def holders(self):
            rows = select(JudgeRow.name, QueryRow.query_id, PassageRow.doc_id).select_from(ReservationRow)
            rows = rows.join(JudgeRow).join(PairRow, PairRow.pk == ReservationRow.pair_pk)
            rows = rows.join(QueryRow, QueryRow.pk == PairRow.query_pk)
            rows = rows.join(PassageRow, PassageRow.pk == PairRow.passage_pk)
            with store_of(self.project).read() as tx:
                found = tx.execute(rows.where(JudgeRow.project_pk == tx.project_pk)).all()
            return {pair: {name for name, *held in found if tuple(held) == pair} for pair in self.pairs}

        @rule(judge=judges, count=st.integers(1, 3))
        def reserve(self, judge, count):
            pairs = ids(self.project.next_pairs(judge, count))
            self.given[judge] += pairs
            holders = self.holders()
            for pair in self.pairs:
                taken = self.labelled_by(pair) | holders[pair]
                assert (pair in pairs) <= (judge in holders[pair])
                if not pairs and judge not in taken and len(taken) < SEATS:
                    assert not self.may_take(judge, pair[0]), "a judge was idle beside a free seat"

        @rule(judge=judges, what=st.one_of(queries, st.just("tag")))
        def assign_or_take_back(self, judge, what):
            change = self.project.unassign if what in self.assignments[judge] else self.project.assign
            change(judge, **({"tags": TAG} if what == "tag" else {"query_ids": what}))
            self.assignments[judge] ^= {what}
            self.kept = {}

        @rule(query=queries)
        def add_or_remove_the_tag(self, query):
            self.tagged ^= {query}
            self.project.edit_query(query, tags=TAG if query in self.tagged else {})
            self.kept = {}

        @rule(judge=judges, to=st.none() | judges)
        def hand_on(self, judge, to):
            if to != judge:
                self.project.hand_on(judge, to)
                if to:
                    self.assignments[to] |= self.assignments[judge]
                self.assignments[judge], self.kept = set(), {}

        @rule(judge=judges, place=places, label=st.integers(0, 3))
        def label_or_correct_in_time_or_late(self, judge, place, label):
            if self.given[judge]:
                pair = self.given[judge][-1 - place % len(self.given[judge])]
                is_first = (judge, pair) not in self.labels
                self.send(judge, pair, "label", label)
                self.labels[judge, pair] = label
                if is_first and judge in self.keepers(pair[0]):
                    self.kept.setdefault(pair[0], set()).add(judge)

        @rule(judge=judges)
        def skip(self, judge):
            if self.given[judge]:
                self.send(judge, self.given[judge][-1], "skip")

        @precondition(lambda self: self.labels)
        @rule(place=places)
        def undo(self, place):
            judge, pair = list(self.labels)[place % len(self.labels)]
            self.send(judge, pair, "undo")
            del self.labels[judge, pair]
            self.undone.add((judge, pair))

        @precondition(lambda self: any(action.kind != "skip" for _, action in self.sent))
        @rule(place=places)
        def resend(self, place):
            stored = [sent for sent in self.sent if sent[1].kind != "skip"]
            judgments.record(store_of(self.project), *stored[place % len(stored)])

        @rule(minutes=st.sampled_from([2, 11]))
        def wait(self, minutes):
            clock.time += minutes * MINUTE

        @invariant()
        def the_labels_are_the_last_ones_given(self):
            stored = self.project.judgments().values.tolist()
            assert {(judge, (query, doc)): label for query, doc, judge, label in stored} == self.labels

        @invariant()
        def nobody_holds_a_pair_that_does_not_need_them(self):
            for pair, holders in self.holders().items():
                assert not holders & self.labelled_by(pair)
                assert len(holders) <= max(0, SEATS - len(self.labelled_by(pair)))

        @invariant()
        def the_status_says_what_is_needed_and_what_lacks_a_judge(self):
            needed = sum(max(0, SEATS - len(self.labelled_by(pair))) for pair in self.pairs)
            short = [
                pair
                for pair in self.pairs
                if len(self.assignees(pair[0])) > 0
                and len(self.assignees(pair[0]) | self.labelled_by(pair)) < SEATS
            ]
            status = self.project.status()
            assert (status.labels_needed, status.pairs_without_judge) == (needed, len(short))

        @invariant()
        def a_query_is_held_only_by_its_judges_and_stays_with_them(self):
            for pair, holders in self.holders().items():
                keepers, assignees = self.keepers(pair[0]), self.assignees(pair[0]) or set(JUDGES)
                assert self.kept.get(pair[0], set()) <= keepers <= assignees
                assert len(keepers) <= SEATS * same_judges
                # Whoever undoes a label of their own may give it again.
                asked = {judge for judge in holders if (judge, pair) not in self.undone}
                assert asked <= (keepers if same_judges else assignees)

        def teardown(self):
            """Whatever happened, the team can finish once it is enough, and adds no label too many."""
            for query in ("q0", "q1"):
                for judge in JUDGES * (len(self.assignees(query)) == 1):
                    self.project.assign(judge, query)
            for judge in JUDGES * 2:
                judge_all(self.project, judge)
            counts = self.project.judgments().groupby(["query_id", "doc_id"]).size().to_dict()
            assert counts == {pair: max(SEATS, len(self.labelled_by(pair))) for pair in self.pairs}

    # Shrinking a failure takes minutes on a real database.
    quick = settings(max_examples=10, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=quick)
