"""What both generators, and so both modules, need before their first call."""

import secrets

from . import _core

_core.set_up_before_any_fork()


def seed_or_any(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else seed
