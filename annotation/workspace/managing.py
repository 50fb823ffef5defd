"""A project's settings, team and progress."""

from typing import TYPE_CHECKING, Any

from annotation.workflow import access, people, progress, projects
from annotation.workflow.next_steps import Step, next_steps
from annotation.workflow.settings import Settings
from annotation.workspace.base import ProjectBase, frame

if TYPE_CHECKING:
    import pandas as pd


class Managing(ProjectBase):
    def configure(self, **settings: Any) -> Settings:
        """Changes any of `Settings`, or `relevant_from`. Labels are kept, and only what is missing is queued."""
        return projects.update(self.scope, **settings)

    def status(self) -> progress.Status:
        with self.scope.read() as tx:
            return progress.status(tx)

    def next_steps(self) -> list[Step]:
        """What a lead should do next, most pressing first."""
        with self.scope.read() as tx:
            team_size = sum(not (judge.removed or judge.left_out) for judge in people.everyone(tx))
            return list(next_steps(progress.status(tx), tx.settings, team_size))

    def has_labels(self) -> bool:
        """Whether anybody, a model included, has used the scale. From then on its grades are fixed."""
        with self.scope.read() as tx:
            return projects.has_labels(tx)

    def team(self) -> "pd.DataFrame":
        """judge, role, state, left_out, labels, seconds (per label), last_label_at."""
        with self.scope.read() as tx:
            return frame(progress.team(tx))

    def invite(self, name: str, role: str | None = None, url: str | None = None) -> str:
        """A single-use sign-in link. `url` is the app's address, by default the one where it was last served."""
        return access.invite(self.scope, name, role, url)

    def set_role(self, name: str, role: str) -> None:
        people.set_role(self.scope, name, role)

    def sign_out(self, name: str) -> None:
        """Ends the person's sign-ins and unused links."""
        people.sign_out(self.scope, name)

    def remove_judge(self, name: str) -> None:
        """Signs the person out and gives them no more pairs. Their labels stay and count."""
        people.sign_out(self.scope, name, remove=True)

    def leave_out(self, name: str, left_out: bool = True) -> None:
        """Stops the judge's labels from counting and returns their pairs to the queue. False undoes it."""
        people.leave_out(self.scope, name, left_out)
