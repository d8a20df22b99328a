"""The number of a list's item, as it is shown."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def spelled(number: int, first: str) -> str:
    """`first` is how the list spells one: 1, 01, a, A, i or I."""
    if first.lower() == "a" and 0 < number < 1000:
        return chr(ord(first) + (number - 1) % 26) * ((number + 25) // 26)
    if first.lower() == "i" and 0 < number < 4000:
        text = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
        return text.upper() if first == "I" else text
    return f"{number:02}" if first == "01" else str(number)
