from annotation.workspace.base import ProjectBase


class Importing(ProjectBase):
    pass
