"""What runs were asked, what judges were handed, what snapshots rest on, model jobs' limits, and imports."""

import sqlalchemy as sa
from alembic import op

from annotation.store.migrations import first_snapshots

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _runs()
    _series()
    _checks()
    _corpora()
    _viewers()
    _judging()
    _evidence()
    _display()
    _lists()
    _shared_pairs()
    _assignments()
    _model_failures()
    _snapshots()
    _model_jobs()
    _hints()
    _imports()
    _weights()
    _editing()
    _verdicts()


def _runs() -> None:
    """Which queries each was asked."""
    op.add_column("run", sa.Column("no_results", sa.String(), nullable=True))
    op.add_column("run", sa.Column("earlier_queries", sa.Integer(), nullable=True))


def _verdicts() -> None:
    """Which labels are a random sample, and when judging stops."""
    op.add_column("project", sa.Column("margin", sa.Float(), nullable=False, server_default="0.02"))
    op.add_column(
        "project", sa.Column("stop_at_verdict", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    for table, name in (("project", "stopped"), ("query", "opened"), ("pair", "sampled")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("project", sa.Column("sampled_earlier", sa.Integer(), nullable=False, server_default="0"))
    where = sa.text("sampled")
    op.create_index("ix_pair_sampled", "pair", ["project_pk"], sqlite_where=where, postgresql_where=where)


def _series() -> None:
    """A run's series, its date there, and how long its answers took."""
    op.add_column("run", sa.Column("series", sa.String(), nullable=True))
    op.add_column("run", sa.Column("made_at", sa.BigInteger(), nullable=True))
    op.add_column("run", sa.Column("is_baseline", sa.Boolean(), nullable=False, server_default=sa.false()))
    for name in ("latency_median", "latency_p95"):
        op.add_column("run", sa.Column(name, sa.Float(), nullable=True))


def _checks() -> None:
    """What a run was asked, and how its check ended."""
    op.add_column("run", sa.Column("is_log", sa.Boolean(), nullable=False, server_default=sa.false()))
    for name in ("wordings", "checked_against", "check_outcome"):
        op.add_column("run", sa.Column(name, sa.String(), nullable=True))


def _corpora() -> None:
    """All that a project has belongs to its first corpus."""

    def key_of(table: str, index: bool = False) -> sa.Column[int]:
        owner = sa.ForeignKey(f"{table}.pk", ondelete="RESTRICT")
        return sa.Column(f"{table}_pk", sa.Integer(), owner, nullable=False, index=index)

    op.create_table(
        "corpus",
        sa.Column("pk", sa.Integer(), primary_key=True),
        key_of("project"),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("chunking", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("aliases", sa.LargeBinary(), nullable=False),
        sa.UniqueConstraint("project_pk", "number", name=op.f("uq_corpus_project_pk_number")),
    )
    op.create_table(
        "quote",
        sa.Column("pk", sa.Integer(), primary_key=True),
        key_of("project", index=True),
        key_of("query"),
        sa.Column("text", sa.String(), nullable=False),
    )
    op.add_column("project", sa.Column("carry", sa.Boolean(), nullable=False, server_default=sa.true()))
    for table, name in (("passage", "home"), ("run", "corpus")):
        op.add_column(table, sa.Column(name, sa.Integer(), nullable=False, server_default="1"))
    for table, name in (("passage", "keeps_labels"), ("pair", "checks_carrying")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("snapshot", sa.Column("own_ids", sa.LargeBinary(), nullable=True))
    op.add_column("passage", sa.Column("replaces", sa.String(), nullable=True))
    op.add_column("pair", sa.Column("carried", sa.Integer(), nullable=True))
    for name, table, condition in (
        ("later", "passage", "home > 1 OR keeps_labels"),
        ("carried", "pair", "carried IS NOT NULL"),
        ("check", "pair", "checks_carrying"),
    ):
        where = sa.text(condition)
        op.create_index(
            f"ix_{table}_{name}", table, ["project_pk"], sqlite_where=where, postgresql_where=where
        )


def _viewers() -> None:
    """A third role."""
    with op.batch_alter_table("judge") as judge:
        judge.drop_constraint(op.f("ck_judge_role"), type_="check")
        judge.create_check_constraint(op.f("ck_judge_role"), "role IN ('judge', 'lead', 'viewer')")


def _judging() -> None:
    def create(table: str, owners: list[str], unique: list[str], *columns: sa.schema.SchemaItem) -> None:
        op.create_table(
            table,
            sa.Column("pk", sa.Integer(), nullable=False),
            *(sa.Column(f"{owner}_pk", sa.Integer(), nullable=False) for owner in owners),
            *columns,
            *(
                sa.ForeignKeyConstraint(
                    [f"{owner}_pk"], [f"{owner}.pk"], name=op.f(f"fk_{table}_{owner}_pk"), ondelete="RESTRICT"
                )
                for owner in owners
            ),
            sa.PrimaryKeyConstraint("pk", name=op.f(f"pk_{table}")),
            sa.UniqueConstraint(*unique, name=op.f("_".join(["uq", table, *unique]))),
        )

    seat = ["project", "pair", "judge"]
    create("handout", seat, ["judge_pk", "pair_pk"], sa.Column("purpose", sa.String(), nullable=False))
    create(
        "review_hold",
        seat,
        ["project_pk", "pair_pk"],
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
    )
    create(
        "aside",
        seat,
        ["judge_pk", "uid"],
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("label", sa.Integer(), nullable=True),
        sa.Column("spent_ms", sa.Integer(), nullable=True),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("note", sa.String(), nullable=True),
        sa.Column("seen", sa.String(), nullable=True),
    )
    op.create_index(op.f("ix_aside_project_pk"), "aside", ["project_pk"])
    create(
        "allowance",
        ["project", "judge"],
        ["judge_pk"],
        *(
            sa.Column(name, sa.Integer(), nullable=False)
            for name in ("day", "corrections", "note_characters")
        ),
    )
    # Format 0001 did not say which reservations were tie-breaks. `unknown` leaves that to when the label comes.
    op.execute(
        "INSERT INTO handout (project_pk, pair_pk, judge_pk, purpose) "
        "SELECT project_pk, pair_pk, judge_pk, CASE purpose WHEN 'regular' THEN 'unknown' ELSE purpose END "
        "FROM reservation"
    )


def _evidence() -> None:
    """The words that answer the query, and whether a project asks for them."""
    for table in ("judgment", "decision", "aside"):
        op.add_column(table, sa.Column("evidence", sa.String(), nullable=True))
    marked = sa.text("evidence IS NOT NULL")
    op.create_index(
        "ix_judgment_evidence", "judgment", ["project_pk"], sqlite_where=marked, postgresql_where=marked
    )
    op.add_column(
        "project", sa.Column("ask_evidence", sa.Boolean(), nullable=False, server_default=sa.false())
    )


def _lists() -> None:
    """Which answers were given in a list of a whole query."""
    for table in ("judgment", "aside"):
        op.add_column(table, sa.Column("in_list", sa.Boolean(), nullable=False, server_default=sa.false()))


def _display() -> None:
    """What a pair shows beyond plain text."""
    for name in ("history", "reference"):
        op.add_column("query", sa.Column(name, sa.String(), nullable=True))
    for name in ("markdown", "show_history", "show_reference"):
        op.add_column("project", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    for name in ("image_fields", "link_fields"):
        op.add_column("project", sa.Column(name, sa.String(), nullable=False, server_default="[]"))


def _shared_pairs() -> None:
    """How far ahead of the others a judge is in the queue."""
    for name in ("pairs_taken", "ahead_cursor"):
        op.add_column("judge", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE judge SET pairs_taken = (SELECT count(*) FROM judgment WHERE judge_pk = judge.pk)")


def _assignments() -> None:
    """Which judges a query goes to."""

    def create(table: str, *columns: sa.schema.SchemaItem, any_query: bool = False) -> None:
        keys = (
            sa.Column(
                f"{owner}_pk",
                sa.Integer(),
                sa.ForeignKey(f"{owner}.pk", ondelete="RESTRICT"),
                nullable=any_query and owner == "query",
                index=owner == "project",
            )
            for owner in ("project", "query", "judge")
        )
        op.create_table(table, sa.Column("pk", sa.Integer(), primary_key=True), *keys, *columns)

    def once(table: str) -> sa.UniqueConstraint:
        return sa.UniqueConstraint("query_pk", "judge_pk", name=op.f(f"uq_{table}_query_pk_judge_pk"))

    create(
        "assignment",
        *(sa.Column(name, sa.String(), nullable=True) for name in ("tag", "value")),
        sa.CheckConstraint(
            "(query_pk IS NULL) = (tag IS NOT NULL AND value IS NOT NULL)", name=op.f("ck_assignment_target")
        ),
        any_query=True,
    )
    create("assignee", once("assignee"))
    op.create_index("ix_assignee_judge", "assignee", ["judge_pk", "query_pk"])
    create("keeper", sa.Column("provisional", sa.Boolean(), nullable=False), once("keeper"))
    where = sa.text("provisional")
    op.create_index(
        "ix_keeper_provisional", "keeper", ["judge_pk"], sqlite_where=where, postgresql_where=where
    )
    op.add_column("judge", sa.Column("assigned_cursor", sa.Integer(), nullable=False, server_default="0"))
    op.add_column(
        "project", sa.Column("same_judges", sa.Boolean(), nullable=False, server_default=sa.false())
    )


def _model_failures() -> None:
    """They are now part of a project's version, which is read often."""
    op.create_index("ix_model_failure_project_pk", "model_failure", ["project_pk"])


def _snapshots() -> None:
    """What their exports rest on."""
    for owner, wording in (("query", "description"), ("passage", "title")):
        op.create_table(
            f"earlier_{owner}",
            sa.Column("pk", sa.Integer(), primary_key=True),
            *(
                sa.Column(
                    f"{table}_pk",
                    sa.Integer(),
                    sa.ForeignKey(f"{table}.pk", ondelete="RESTRICT"),
                    nullable=False,
                    index=True,
                )
                for table in ("project", owner)
            ),
            sa.Column("text", sa.String(), nullable=True),
            sa.Column(wording, sa.String(), nullable=True),
            sa.Column("replaced_at", sa.BigInteger(), nullable=False),
        )
    connection = op.get_bind()
    for pk, project_pk in connection.execute(sa.text("SELECT pk, project_pk FROM snapshot")).all():
        keys = {"pk": pk, "project": project_pk}
        about, qrels = connection.execute(
            sa.text("SELECT about, qrels FROM snapshot WHERE pk = :pk"), keys
        ).one()
        passages = connection.scalar(
            sa.text("SELECT count(*) FROM passage WHERE project_pk = :project"), keys
        )
        rankings = connection.scalars(sa.text("SELECT ranking FROM run WHERE project_pk = :project"), keys)
        row = first_snapshots.completed(about, qrels, rankings, passages)
        connection.execute(
            sa.text("UPDATE snapshot SET about = :about, qrels = :qrels WHERE pk = :pk"), keys | row
        )


def _model_jobs() -> None:
    """What a job was limited to."""
    op.add_column("model_job", sa.Column("trouble", sa.String(), nullable=True))
    op.add_column("model_job", sa.Column("choices", sa.String(), nullable=True))
    op.create_table(
        "model_plan",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("pairs", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name="fk_model_plan_project_pk", ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_model_plan"),
    )
    op.create_index("ix_model_plan_project_pk", "model_plan", ["project_pk"])


def _hints() -> None:
    """Cross-encoders' scores."""
    keys = ("project", "model", "pair")
    op.create_table(
        "hint",
        sa.Column("pk", sa.Integer(), primary_key=True),
        *(
            sa.Column(
                f"{key}_pk", sa.Integer(), sa.ForeignKey(f"{key}.pk", ondelete="RESTRICT"), nullable=False
            )
            for key in keys
        ),
        sa.Column("score", sa.Float(), nullable=False),
        sa.UniqueConstraint("model_pk", "pair_pk", name=op.f("uq_hint_model_pk_pair_pk")),
    )
    op.create_index("ix_hint_project_pk", "hint", ["project_pk"])
    op.create_index("ix_hint_pair_pk", "hint", ["pair_pk"])


def _imports() -> None:
    """What it takes to list and undo them."""

    def create(table: str, unique: str, *columns: sa.schema.SchemaItem) -> None:
        op.create_table(
            table,
            sa.Column("pk", sa.Integer(), primary_key=True),
            sa.Column(
                "project_pk", sa.Integer(), sa.ForeignKey("project.pk", ondelete="RESTRICT"), nullable=False
            ),
            *columns,
            sa.UniqueConstraint("project_pk", unique, name=op.f(f"uq_{table}_project_pk_{unique}")),
        )

    create(
        "import",
        "number",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("made_by", sa.String(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("sources", sa.String(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.Column("undone_by", sa.String(), nullable=True),
        sa.Column("undone_at", sa.BigInteger(), nullable=True),
        sa.Column("undone_after", sa.Integer(), nullable=True),
        sa.Column("journal", sa.LargeBinary(), nullable=False),
    )
    create(
        "earlier_run",
        "digest",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("ranking", sa.LargeBinary(), nullable=False),
    )
    for table in ("judgment", "decision"):
        op.add_column(table, sa.Column("import_number", sa.Integer(), nullable=True))
    for table in ("query", "passage"):
        op.add_column(table, sa.Column("removed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("run", sa.Column("not_asked", sa.String(), nullable=True))
    removed = sa.text("removed")
    op.create_index(
        "ix_passage_removed", "passage", ["project_pk"], sqlite_where=removed, postgresql_where=removed
    )


def _weights() -> None:
    """A tag such as `frequency` stays a tag, so no score moves."""
    op.add_column("query", sa.Column("weight", sa.String(), nullable=True))


def _editing() -> None:
    """What is retired, and the wordings of a query."""
    for table in ("query", "passage"):
        op.add_column(table, sa.Column("retired", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("query", sa.Column("wording", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("query", sa.Column("earlier_of", sa.String(), nullable=True))
    op.add_column("earlier_query", sa.Column("edited_by", sa.String(), nullable=True))
    op.add_column("earlier_query", sa.Column("wording", sa.Integer(), nullable=True))
    for name, table, columns, condition in (
        ("ix_query_earlier", "query", ["project_pk", "earlier_of"], "earlier_of IS NOT NULL"),
        ("ix_passage_retired", "passage", ["project_pk"], "retired"),
    ):
        where = sa.text(condition)
        op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
