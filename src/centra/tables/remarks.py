"""What the job tells the user beside its result."""

from dataclasses import dataclass, field


@dataclass
class Remarks:
    """Sentences that each step adds to, in order."""

    decisions: list[str] = field(default_factory=list)  # what was settled without asking
    warnings: list[str] = field(default_factory=list)  # what may make the result misleading
