"""A linter for search queries."""

__version__ = "0.1.0"
