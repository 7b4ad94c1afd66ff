"""Which findings are quoted in notes and briefs. The others are listed in the index, and found by search."""

import re

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.passing import is_passing
from tesserae_core.compile.model import Finding

_ONE_OFF = r" (?:-run|-k|--grep|--filter|-o /dev/null|-o /tmp)\b|\w::\w|fmt (?:-\w+ )*\S+\.\w+$| create-\w"


def is_quotable(finding: Finding) -> bool:
    """Recurrence redeems a weak statement, but a test that was run all week is still that week's."""
    if finding.kind == "command" and is_one_off(finding.text):
        return False
    return finding.confidence >= tuning.QUOTED_FROM


def is_junk(finding: Finding) -> bool:
    """Not worth quoting even where there is little else: progress, an announcement, a command of the day."""
    if finding.kind == "command":
        return is_one_off(finding.text)
    return finding.confidence < tuning.JUNK_BELOW or is_passing(finding.text)


def is_one_off(command: str) -> bool:
    """Aimed at one test or file by name, or scaffolding."""
    return bool(re.search(_ONE_OFF, command))
