"""Kobayashi and Osana's SOM with refractoriness: search by layout, by scenery or by objects.
Each picture is a neuron, which tires when it fires, and so lets the next best fire in turn."""

from huemap_core.retrieval.refractory.keywords import KeywordSets, QueryKeywords
from huemap_core.retrieval.refractory.ranking import REQUESTS, rank_refractory
from huemap_core.retrieval.refractory.variety import vary

__all__ = ["REQUESTS", "KeywordSets", "QueryKeywords", "rank_refractory", "vary"]
