from annotation.workspace.base import ProjectBase


class Review(ProjectBase):
    pass
