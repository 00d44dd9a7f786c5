"""A run is five functions, each returning a value, and `api.grading.grade` calls them in turn.

`preparing.prepare`, `asking.ask`, `evidence.gather` and `scoring.score` are here. The fifth,
`api.result.conclude`, draws the reports.
"""
