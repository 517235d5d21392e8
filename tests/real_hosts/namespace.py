"""A network namespace that has only loopback."""

import os
import subprocess
from functools import cache

# With its own process numbers too, nothing that was started inside outlives the command.
ENTER = [
    "unshare",
    *([] if os.geteuid() == 0 else ["--map-root-user"]),
    *("--net", "--pid", "--mount-proc", "--kill-child"),
    *("sh", "-c", 'ip link set lo up && "$@"', "sh"),
]


@cache
def obstacle():
    """Why no namespace can be made here, or ""."""
    try:
        done = subprocess.run([*ENTER, "true"], capture_output=True, text=True)
    except OSError as error:
        return str(error)
    return (done.stderr.strip() or f"exit {done.returncode}") if done.returncode else ""
