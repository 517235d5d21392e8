"""Searching under the contract: literal unless a regex is meant, and bounded output."""
