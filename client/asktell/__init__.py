"""The client of asktell, an ask/tell optimisation service for laboratories. Start at `Client`."""

from asktell.answers import (
    Best,
    Caller,
    Estimate,
    ImportReport,
    Insight,
    Point,
    Progress,
    Reason,
    Recommendation,
    SourceInsight,
    StudyInfo,
    Suggestion,
    Trial,
    TrialPoint,
    Trials,
)
from asktell.client import Client
from asktell.errors import Error, Fault, Finished, Interrupted, Refused, Unavailable, Unsupported
from asktell.loop import FAILED, Result, Summary
from asktell.study import Study
from asktell.tables import Table

__all__ = [
    "FAILED",
    "Best",
    "Caller",
    "Client",
    "Error",
    "Estimate",
    "Fault",
    "Finished",
    "ImportReport",
    "Insight",
    "Interrupted",
    "Point",
    "Progress",
    "Reason",
    "Recommendation",
    "Refused",
    "Result",
    "SourceInsight",
    "Study",
    "StudyInfo",
    "Suggestion",
    "Summary",
    "Table",
    "Trial",
    "TrialPoint",
    "Trials",
    "Unavailable",
    "Unsupported",
]
