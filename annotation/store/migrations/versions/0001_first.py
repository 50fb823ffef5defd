"""The first schema."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "project",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("grades", sa.String(), nullable=False),
        sa.Column("relevant_from", sa.Integer(), nullable=False),
        sa.Column("level", sa.String(), nullable=False),
        sa.Column("judges_per_pair", sa.Integer(), nullable=False),
        sa.Column("overlap", sa.Float(), nullable=False),
        sa.Column("tiebreak", sa.Boolean(), nullable=False),
        sa.Column("order", sa.String(), nullable=False),
        sa.Column("cutoff", sa.Integer(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("consensus", sa.String(), nullable=False),
        sa.Column("gold_rate", sa.Float(), nullable=False),
        sa.Column("practice", sa.Integer(), nullable=False),
        sa.Column("highlight", sa.Boolean(), nullable=False),
        sa.Column("reserve_minutes", sa.Float(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_project")),
        sa.UniqueConstraint("name", name=op.f("uq_project_name")),
    )
    op.create_table(
        "workspace",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_workspace")),
    )
    op.create_table(
        "guideline",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_guideline_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_guideline")),
    )
    op.create_index(op.f("ix_guideline_project_pk"), "guideline", ["project_pk"])
    op.create_table(
        "judge",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("invited", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("left_out", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("lease_until", sa.BigInteger(), nullable=False),
        sa.Column("current_query", sa.Integer(), nullable=False),
        sa.Column("fresh_cursor", sa.Integer(), nullable=False),
        sa.Column("reopened_cursor", sa.BigInteger(), nullable=False),
        sa.Column("gold_due", sa.Float(), nullable=False),
        sa.CheckConstraint("role IN ('judge', 'lead')", name=op.f("ck_judge_role")),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_judge_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_judge")),
        sa.UniqueConstraint("project_pk", "name", name=op.f("uq_judge_project_pk_name")),
        sa.UniqueConstraint("uid", name=op.f("uq_judge_uid")),
    )
    op.create_table(
        "model",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("prompt_version", sa.String(), nullable=False),
        sa.Column("prompt", sa.String(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_model_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_model")),
        sa.UniqueConstraint(
            "project_pk", "name", "prompt_version", name=op.f("uq_model_project_pk_name_prompt_version")
        ),
    )
    op.create_table(
        "model_prompt",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("template", sa.String(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_model_prompt_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_model_prompt")),
    )
    op.create_index(op.f("ix_model_prompt_project_pk"), "model_prompt", ["project_pk"])
    op.create_table(
        "passage",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("doc_id", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=True),
        sa.Column("title", sa.String(), nullable=True),
        sa.Column("fields", sa.String(), nullable=True),
        sa.Column("hidden", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_passage_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_passage")),
        sa.UniqueConstraint("project_pk", "doc_id", name=op.f("uq_passage_project_pk_doc_id")),
    )
    op.create_index(
        "ix_passage_without_text",
        "passage",
        ["project_pk"],
        sqlite_where=sa.text("text IS NULL"),
        postgresql_where=sa.text("text IS NULL"),
    )
    op.create_table(
        "query",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("query_id", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=True),
        sa.Column("description", sa.String(), nullable=True),
        sa.Column("tags", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_query_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_query")),
        sa.UniqueConstraint("project_pk", "query_id", name=op.f("uq_query_project_pk_query_id")),
    )
    op.create_table(
        "run",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("queries", sa.Integer(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("ranking", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_run_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_run")),
        sa.UniqueConstraint("project_pk", "name", name=op.f("uq_run_project_pk_name")),
    )
    op.create_table(
        "snapshot",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("about", sa.String(), nullable=False),
        sa.Column("qrels", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_snapshot_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_snapshot")),
        sa.UniqueConstraint("project_pk", "name", name=op.f("uq_snapshot_project_pk_name")),
    )
    op.create_table(
        "credential",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("judge_pk", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("kind IN ('link', 'sign-in')", name=op.f("ck_credential_kind")),
        sa.ForeignKeyConstraint(
            ["judge_pk"], ["judge.pk"], name=op.f("fk_credential_judge_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_credential")),
    )
    op.create_index(op.f("ix_credential_digest"), "credential", ["digest"])
    op.create_index(op.f("ix_credential_judge_pk"), "credential", ["judge_pk"])
    op.create_table(
        "model_job",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("model_pk", sa.Integer(), nullable=False),
        sa.Column("endpoint", sa.String(), nullable=False),
        sa.Column("pairs", sa.Integer(), nullable=False),
        sa.Column("labelled", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("tokens_in", sa.BigInteger(), nullable=False),
        sa.Column("tokens_out", sa.BigInteger(), nullable=False),
        sa.Column("stopping", sa.Boolean(), nullable=False),
        sa.Column("ending", sa.String(), nullable=True),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("seen_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["model_pk"], ["model.pk"], name=op.f("fk_model_job_model_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_model_job_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_model_job")),
    )
    op.create_index(
        "ix_model_job_open",
        "model_job",
        ["project_pk"],
        unique=True,
        sqlite_where=sa.text("ending IS NULL"),
        postgresql_where=sa.text("ending IS NULL"),
    )
    op.create_table(
        "pair",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("query_pk", sa.Integer(), nullable=False),
        sa.Column("passage_pk", sa.Integer(), nullable=False),
        sa.Column("fields", sa.String(), nullable=True),
        sa.Column("hidden", sa.String(), nullable=True),
        sa.Column("lot", sa.Integer(), nullable=False),
        sa.Column("draw", sa.Integer(), nullable=False),
        sa.Column("pooled", sa.Boolean(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("asked", sa.Boolean(), nullable=False),
        sa.Column("requested", sa.Boolean(), nullable=False),
        sa.Column("free", sa.Integer(), nullable=False),
        sa.Column("reopened_at", sa.BigInteger(), nullable=False),
        sa.Column("gold", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["passage_pk"], ["passage.pk"], name=op.f("fk_pair_passage_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_pair_project_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["query_pk"], ["query.pk"], name=op.f("fk_pair_query_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_pair")),
        sa.UniqueConstraint("query_pk", "passage_pk", name=op.f("uq_pair_query_pk_passage_pk")),
    )
    op.create_index(
        "ix_pair_gold",
        "pair",
        ["project_pk", "query_pk"],
        sqlite_where=sa.text("gold > 0"),
        postgresql_where=sa.text("gold > 0"),
    )
    op.create_index(
        "ix_pair_open",
        "pair",
        ["project_pk", "reopened_at", "query_pk"],
        sqlite_where=sa.text("free > 0"),
        postgresql_where=sa.text("free > 0"),
    )
    op.create_table(
        "decision",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("pair_pk", sa.Integer(), nullable=False),
        sa.Column("judge_pk", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("label", sa.Integer(), nullable=True),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("uid", sa.String(), nullable=True),
        sa.Column("note", sa.String(), nullable=True),
        sa.CheckConstraint(
            "(kind IN ('review', 'gold')) = (label IS NOT NULL)", name=op.f("ck_decision_label")
        ),
        sa.CheckConstraint("kind IN ('review', 'gold', 'cannot', 'undo')", name=op.f("ck_decision_kind")),
        sa.ForeignKeyConstraint(
            ["judge_pk"], ["judge.pk"], name=op.f("fk_decision_judge_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["pair_pk"], ["pair.pk"], name=op.f("fk_decision_pair_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_decision_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_decision")),
        sa.UniqueConstraint("judge_pk", "uid", name=op.f("uq_decision_judge_pk_uid")),
    )
    op.create_index(op.f("ix_decision_pair_pk"), "decision", ["pair_pk"])
    op.create_index(op.f("ix_decision_project_pk"), "decision", ["project_pk"])
    op.create_table(
        "judgment",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("pair_pk", sa.Integer(), nullable=False),
        sa.Column("judge_pk", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("label", sa.Integer(), nullable=True),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("spent_ms", sa.Integer(), nullable=True),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("uid", sa.String(), nullable=True),
        sa.Column("note", sa.String(), nullable=True),
        sa.CheckConstraint("(kind = 'label') = (label IS NOT NULL)", name=op.f("ck_judgment_label")),
        sa.CheckConstraint("kind IN ('label', 'cannot', 'skip', 'undo')", name=op.f("ck_judgment_kind")),
        sa.ForeignKeyConstraint(
            ["judge_pk"], ["judge.pk"], name=op.f("fk_judgment_judge_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["pair_pk"], ["pair.pk"], name=op.f("fk_judgment_pair_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_judgment_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_judgment")),
    )
    op.create_index(op.f("ix_judgment_judge_pk"), "judgment", ["judge_pk"])
    op.create_index("ix_judgment_pair", "judgment", ["pair_pk", "judge_pk", "made_at"])
    op.create_index(op.f("ix_judgment_project_pk"), "judgment", ["project_pk"])
    op.create_index(
        "ix_judgment_sent",
        "judgment",
        ["judge_pk", "uid"],
        unique=True,
        sqlite_where=sa.text("uid IS NOT NULL"),
        postgresql_where=sa.text("uid IS NOT NULL"),
    )
    op.create_index(
        "ix_judgment_skipped",
        "judgment",
        ["judge_pk", "made_at"],
        sqlite_where=sa.text("kind = 'skip'"),
        postgresql_where=sa.text("kind = 'skip'"),
    )
    op.create_table(
        "model_failure",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("model_pk", sa.Integer(), nullable=False),
        sa.Column("pair_pk", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("detail", sa.String(), nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["model_pk"], ["model.pk"], name=op.f("fk_model_failure_model_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["pair_pk"], ["pair.pk"], name=op.f("fk_model_failure_pair_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_model_failure_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_model_failure")),
        sa.UniqueConstraint("model_pk", "pair_pk", name=op.f("uq_model_failure_model_pk_pair_pk")),
    )
    op.create_table(
        "model_label",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("model_pk", sa.Integer(), nullable=False),
        sa.Column("pair_pk", sa.Integer(), nullable=False),
        sa.Column("label", sa.Integer(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["model_pk"], ["model.pk"], name=op.f("fk_model_label_model_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["pair_pk"], ["pair.pk"], name=op.f("fk_model_label_pair_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_model_label_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_model_label")),
        sa.UniqueConstraint("model_pk", "pair_pk", name=op.f("uq_model_label_model_pk_pair_pk")),
    )
    op.create_index(op.f("ix_model_label_pair_pk"), "model_label", ["pair_pk"])
    op.create_index(op.f("ix_model_label_project_pk"), "model_label", ["project_pk"])
    op.create_table(
        "reservation",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project_pk", sa.Integer(), nullable=False),
        sa.Column("pair_pk", sa.Integer(), nullable=False),
        sa.Column("judge_pk", sa.Integer(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["judge_pk"], ["judge.pk"], name=op.f("fk_reservation_judge_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["pair_pk"], ["pair.pk"], name=op.f("fk_reservation_pair_pk"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["project.pk"], name=op.f("fk_reservation_project_pk"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_reservation")),
        sa.UniqueConstraint("pair_pk", "judge_pk", name=op.f("uq_reservation_pair_pk_judge_pk")),
    )
    op.create_index(op.f("ix_reservation_judge_pk"), "reservation", ["judge_pk"])
    op.execute(sa.text("INSERT INTO workspace (uid) VALUES (:uid)").bindparams(uid=uuid.uuid4().hex))
