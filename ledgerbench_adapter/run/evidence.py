"""Step 3: take from the warehouse all that grading needs, since graders do no I/O.

A kind of evidence is one function from `Evidence` to `Evidence`, listed in `_KINDS`. What it
finds must go into a field that the run folder stores, so that `report` grades alike.
"""

import logging
from dataclasses import replace
from itertools import chain

from ledgerbench_adapter.errors import UnreachableError
from ledgerbench_adapter.run.diagnosing import with_mistakes
from ledgerbench_adapter.run.luck import with_counterexamples
from ledgerbench_adapter.run.prepare import Exam
from ledgerbench_adapter.run.record import Evidence, Stop
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")


def gather(exam: Exam, evidence: Evidence) -> Evidence:
    """Returns it as stored, with pseudonyms. An outage keeps what was found before it."""
    # Whoever pressed Ctrl-C is waiting, and a resumed run does this anyway.
    is_interrupted = evidence.stop is not None and evidence.stop.status == "interrupted"
    try:
        for add in () if is_interrupted else _KINDS:
            evidence = add(exam.workspace, evidence)
    except UnreachableError as error:
        evidence = replace(evidence, stop=evidence.stop or Stop("incomplete", str(error)))
    evidence = exam.pseudonyms.evidence(evidence)
    exam.folder.write_project(evidence.project)
    exam.folder.write_gold(evidence.gold)
    return evidence


def _checked_keys(workspace: Workspace, evidence: Evidence) -> Evidence:
    """Whether the keys that the queries rest on hold in the stored rows."""
    parts = [part for trace in evidence.traces for part in (trace, trace.follow_up) if part]
    queries = [part.execution.sql for part in parts if part.execution]
    project = workspace.keys.check([*queries, *(gold.sql for gold in evidence.gold.values())])
    for problem in chain(*workspace.keys.problems.values()):
        _log.warning("Warning: %s. %s", problem.says, problem.fix)
    return replace(evidence, project=project)


_KINDS = (_checked_keys, with_mistakes, with_counterexamples)
