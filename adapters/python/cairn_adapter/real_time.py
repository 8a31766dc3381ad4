"""The real clock, which the library keeps when the game's is simulated."""
from time import monotonic, sleep, time

__all__ = ["monotonic", "sleep", "time"]
