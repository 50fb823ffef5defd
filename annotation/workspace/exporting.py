from annotation.workspace.base import ProjectBase


class Exporting(ProjectBase):
    pass
