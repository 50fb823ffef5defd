from annotation.workspace.base import ProjectBase


class Agreement(ProjectBase):
    pass
