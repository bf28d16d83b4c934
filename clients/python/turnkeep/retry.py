"""When a failed attempt is made again, and how long to wait before it."""

import random
import time
from dataclasses import dataclass

from turnkeep.error import TurnkeepError

LONGEST_DELAY = 4.0
# The longest `Retry-After` to wait out. A longer one is raised.
LONGEST_WAIT = 60

# The module's own generator is left alone, since a caller may have seeded it.
jitter = random.SystemRandom()


@dataclass
class Backoff:
    """Counts the failures of one call, and waits longer after each."""

    retries: float
    first_delay: float
    failures: int = 0

    def allows(self, error: TurnkeepError) -> bool:
        return error.is_temporary and self.failures < self.retries and error.retry_after <= LONGEST_WAIT

    def wait(self, error: TurnkeepError) -> None:
        """Waits for the next attempt, or raises the error if there is to be none."""
        if not self.allows(error):
            raise error
        delay = min(self.first_delay * 2 ** min(self.failures, 32), LONGEST_DELAY)
        self.failures += 1
        # The random part keeps the clients of a restarted server from returning all at once.
        time.sleep(max(error.retry_after, delay * jitter.uniform(0.5, 1)))
