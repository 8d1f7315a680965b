"""A virtual clock, and a link that delays, swallows and breaks."""

import heapq
from collections import deque
from itertools import count


class Clock:
    def __init__(self):
        self.now, self._due, self._order = 0.0, [], count()

    def __call__(self):
        return self.now

    def at(self, when, action):
        heapq.heappush(self._due, (max(when, self.now), next(self._order), action))

    def run(self, seconds):
        end = self.now + seconds
        while self._due and self._due[0][0] <= end:
            self.now, _, action = heapq.heappop(self._due)
            action()
        self.now = end


class Pipe:
    """One direction of one connection. It keeps the order, as TCP does."""

    def __init__(self, clock, random, deliver, slowest):
        self.clock, self.random, self.deliver, self.slowest = clock, random, deliver, slowest
        self.queue, self.open, self._last = deque(), True, 0.0

    def send(self, item):
        if self.open:
            self.queue.append(item)
            self._last = max(self._last, self.clock.now + self.random.uniform(0, self.slowest))
            self.clock.at(self._last, self._arrive)

    def _arrive(self):
        if self.queue:
            self.deliver(self.queue.popleft())

    def cut(self):
        """Returns what was under way."""
        lost, self.queue, self.open = list(self.queue), deque(), False
        return lost
