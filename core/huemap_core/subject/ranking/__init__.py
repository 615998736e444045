"""Ranks pictures by subject: alone, together with their look, or against words.
Needs no model, only the vectors that it gave."""

from huemap_core.subject.ranking.similarities import BY_SUBJECT, WITH_LOOK
from huemap_core.subject.ranking.words import CONFIDENT, rank_text

__all__ = ["BY_SUBJECT", "CONFIDENT", "WITH_LOOK", "rank_text"]
