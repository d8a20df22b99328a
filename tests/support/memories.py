"""What the default user's memory holds."""

from planlearn import Memory


def of_kind(kind):
    return [one for one in Memory().all() if one.kind == kind]
