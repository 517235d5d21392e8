"""From searches to evidence. Only the real programs decide what matches."""

import os

# numpy would start a spinning thread on every core, for matrix code that is never used here.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
