"""Tests of a suite itself."""
