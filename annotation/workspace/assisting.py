from annotation.workspace.base import ProjectBase


class Assisting(ProjectBase):
    pass
