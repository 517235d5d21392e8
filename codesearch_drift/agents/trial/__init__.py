"""Running a headless agent under watch, and judging how it searches."""
