"""Plans as a strong model would write them."""

OFFICE = "Which office does the account owner for {} work in?"
REST = "Research best practices for building REST APIs"


def lookup(about, question, expects="text"):
    return {"lookup": {"about": about, "question": question, "expects": expects}}


def gather(angle):
    return {"gather": {"topic": "REST APIs", "angle": angle}}


def fee(name):
    return lookup(name, f"What is the annual fee for {name}?", "number")


def own(name, /, question="", expects="text", **arguments):
    return {f"own:{name}": {"arguments": arguments, "question": question, "expects": expects}}


def written(*calls, answer_from=None, first=1):
    steps = [{"id": f"s{n}", "why": "", "call": call} for n, call in enumerate(calls, first)]
    return {
        "success_criteria": ["It is cited"],
        "steps": steps,
        "answer_from": answer_from or [steps[-1]["id"]],
    }
