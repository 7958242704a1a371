"""From a config to scores."""

import time

IMPORTED = time.time_ns()
"""When the code that a run uses began to be read."""
