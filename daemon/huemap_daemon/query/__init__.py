"""Queries. Each runs one way: request → `filters` → a ranker → `results`.

A `view` is the library as the filters leave it. `similar` and `text_search` rank within a view.
"""
