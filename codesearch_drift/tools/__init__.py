"""The search programs: from their argument lists to commands, and back again."""
