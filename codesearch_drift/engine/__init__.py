"""From searches to evidence. The real programs decide what a regex matches."""

import os

# numpy would start a spinning thread on every core, for matrix code that is never used here.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
