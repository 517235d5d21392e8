"""A quick test of whether text can hold a search. The hook needs it before any other import."""

# Valid in both Python and ripgrep.
PATTERN = r"grep\b|GREP|\brg\b|\\[nt]rg |/codesearch\b"
