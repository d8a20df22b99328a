"""Fictional leases, in which the clause on animals never says "pet", and a decoy always does."""

import json
import random

PETS = "Pets | Are pets allowed?"
CLAUSES = (
    "The Tenant may keep one {animal} on the premises if the Landlord is told of the animal.",
    "One {animal} may be kept on the premises, and the Tenant answers for the animal.",
    "The Landlord agrees that the Tenant may keep an animal, being a {animal}, on the premises.",
)
DECOY = "No pet project of the Landlord is allowed to delay the works, and pets' corner is shut."
NOUNS = [
    "boiler",
    "gutter",
    "meter",
    "fence",
    "cellar",
    "ladder",
    "chimney",
    "window",
    "lift",
    "porch",
    "drain",
    "roof",
    "gate",
]
VERBS = ["clean", "inspect", "repair", "paint", "insure", "report", "replace", "test"]


def clause(number):
    return CLAUSES[number % 3].format(animal=("cat", "dog", "parrot", "rabbit")[number % 4])


def allows(number):
    return number % 5 < 3


def lease(number):
    draw = random.Random(number)
    lines = [
        f"The Tenant shall {draw.choice(VERBS)} the {draw.choice(NOUNS)} whenever the "
        f"{draw.choice(NOUNS)} is found to be worn, and shall write to the agent about it."
        for _ in range(30)
    ]
    for line in [DECOY, *[clause(number)] * allows(number)]:
        lines.insert(draw.randrange(5, len(lines)), line)
    return f"Lease {number}\n\n" + "\n\n".join(lines)


def write(folder, numbers):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        (folder / f"lease{number:02}.txt").write_text(lease(number), encoding="utf-8")
    return folder


def answers(path, numbers, *, quotes=True, flipped=()):
    lines = (
        {
            "row": f"lease{number:02}.txt",
            "column": "Pets",
            "text": "yes" if allows(number) != (number in flipped) else None,
            "quotes": [clause(number)] * (quotes and allows(number)),
        }
        for number in numbers
    )
    path.write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    return path
