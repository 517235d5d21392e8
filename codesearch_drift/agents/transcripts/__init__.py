"""Auditing the searches in saved transcripts and event streams."""
