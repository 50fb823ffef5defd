from annotation.workspace.base import ProjectBase


class Scoring(ProjectBase):
    pass
