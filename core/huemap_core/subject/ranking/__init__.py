"""Ranks pictures by subject: alone, blended with their look, or against words.
Needs no model, only the vectors that it gave."""

from huemap_core.subject.ranking.examples import rank_blended, rank_subject
from huemap_core.subject.ranking.words import CONFIDENT, rank_text

__all__ = ["CONFIDENT", "rank_blended", "rank_subject", "rank_text"]
