"""Notes: findings that are kept with their evidence, and handed back while it holds."""
