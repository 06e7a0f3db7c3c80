"""A question, and all that holds of it whichever model is asked."""

from typing import Literal

from msgspec import Struct

from sea_tui.audit.reviews import Consensus
from sea_tui.audit.values import Draft

OUTDATED = "set aside: its evidence has gone from the documents"


class Wording(Struct, omit_defaults=True, gc=False):
    """What the generator and the checker made of one wording of a question."""

    stems: tuple[str, ...] = ()  # the rephrasings
    rephrase_tries: int = 0
    checks: tuple[int | None, ...] = ()
    spare: int | None = None  # a check that nothing has called for yet
    doubted: int = 0  # how many testees picked one wrong option, if most of a panel did

    @property
    def verdicts(self) -> list[int]:
        """The checker's readable answers."""
        return [pick for pick in self.checks if pick is not None]

    @property
    def bought(self) -> list[int]:
        """Those, or else the spare one."""
        return self.verdicts or ([] if self.spare is None else [self.spare])


class Question(Struct, omit_defaults=True, gc=False):
    id: str
    passage: str
    original: Draft
    flaw: str = ""
    grounded: bool = True
    sampled: bool = False  # to be checked even if the testee knows it
    outdated: bool = False  # the documents have changed under it
    wordings: dict[int, Wording] = {}  # by revision

    # From people's decisions.
    edited: Draft | None = None
    revision: int = 0  # new wording sets aside what was learned of the old
    consensus: Consensus = Consensus()

    @property
    def reviewed(self) -> int | None:
        """The approval or rejection that is in effect."""
        return self.consensus.decision

    @property
    def review(self) -> Literal["approved", "rejected"] | None:
        if self.reviewed is None:
            return None
        return "rejected" if self.consensus.standing == "rejected" else "approved"

    @property
    def draft(self) -> Draft:
        return self.edited or self.original

    @property
    def wording(self) -> Wording:
        return self.wordings.get(self.revision) or Wording()

    def stem(self, phrasing: int) -> str:
        return self.wording.stems[phrasing - 1] if phrasing else self.draft.stem

    @property
    def checked(self) -> int | None:
        """The checker's answer. If it gave two, one that disputes the key prevails."""
        return max(self.wording.verdicts, key=lambda pick: pick != self.draft.key, default=None)

    @property
    def vouched(self) -> bool:
        """Whether a person has overruled the checks."""
        return self.consensus.standing == "verified" or self.edited is not None

    @property
    def objection(self) -> str:
        """Why the checks rejected it, if they did."""
        if self.outdated:
            return OUTDATED
        if self.vouched:
            return ""
        checked = self.checked
        if self.flaw or checked is None or checked == self.draft.key:
            return self.flaw
        if not self.draft.answerable:
            return "the checker found an answer"
        return (
            "the checker found no single answer" if checked < 0 else "the checker disputes the key"
        )
