from annotation.workspace.base import ProjectBase


class Estimating(ProjectBase):
    pass
