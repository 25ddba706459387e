"""Numbers as a screen writes them."""


def percent(probability: float) -> str:
    """Short, but a long shot never reads as none, nor a near thing as sure."""
    share = 100 * probability
    if share <= 0 or 9.95 <= share < 99.5 or share >= 100 - 1e-9:
        return f"{max(share, 0):.0f}%"
    if share >= 99.5:
        return ">99%"
    if share < 1e-4:
        return "≈0%"
    return f"{share:.1f}%" if share >= 0.1 else f"{share:.1g}%"


def signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")


def count(amount: int, thing: str) -> str:
    return f"{amount:,} {thing}{'' if amount == 1 else 's'}"


def about(value: float) -> str:
    """To two figures: 0.034, 12, 4,600, 3.1 million."""
    if value >= 1e15:
        power = f"{value:.0e}".split("e+")
        return f"{power[0]}×10{power[1].translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
    return large(float(f"{value:.2g}"))


def large(value: float) -> str:
    """In full up to a million, and then to three figures: 65,536, 4.29 billion."""
    rounded = float(f"{value:.3g}")
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if value >= 1e6 and rounded >= size:
            return f"{rounded / size:g} {name}"
    return f"{value:,g}"


def duration(seconds: float) -> str:
    seconds = float(f"{seconds:.2g}")
    size, unit = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{seconds / size:g} {unit}"


def memory(size: float) -> str:
    units = ("bytes", "kB", "MB", "GB", "TB")
    power = min((len(str(int(size))) - 1) // 3, len(units) - 1)
    return f"{about(size / 1000**power)} {units[power]}"
