"""A linter for search queries."""

__version__ = "0.2.0"
