"""The one table of colours and line styles, read by both matplotlib and the browser."""

from dataclasses import dataclass

# Light theme, dark theme. The hues follow Okabe and Ito's colour-blind-safe set.
PALETTE = {
    "paper": ("#ffffff", "#16181c"),
    "ink": ("#1c2128", "#e9ecf1"),
    "muted": ("#59626e", "#a5aebb"),
    "rule": ("#c5cbd3", "#474e59"),
    "grid": ("#edf0f3", "#24282f"),
    "blue": ("#0072b2", "#56b4e9"),
    "orange": ("#e08a00", "#f0a830"),
    "green": ("#007a5a", "#3ecfa0"),
    "purple": ("#a23b86", "#e594cc"),
    "red": ("#bf3d00", "#ff8a5c"),
}


@dataclass(frozen=True)
class Style:
    """How a mark looks. Lengths are in pixels; `opacity` applies to the fill alone."""

    stroke: str | None = None
    width: float = 1.5
    dash: tuple[float, ...] = ()
    fill: str | None = None
    opacity: float = 1.0
    marker: str | None = None  # circle, triangle, square or diamond
    size: float = 4.0  # a marker's radius

    @property
    def colour(self) -> str:
        """The colour of text in this style."""
        return (self.fill if self.stroke == "paper" else self.stroke) or self.fill or "ink"


_HUES = ["ink", "muted", "blue", "orange", "green", "purple", "red"]
STYLES = {
    # Each hue as a curve ("blue"), and as "blue-thin", "blue-dashed", "blue-area" and "blue-dot".
    **{hue: Style(hue, 2) for hue in _HUES},
    **{f"{hue}-thin": Style(hue, 1) for hue in _HUES},
    **{f"{hue}-dashed": Style(hue, 1.4, (5, 4)) for hue in _HUES},
    **{f"{hue}-area": Style(fill=hue, opacity=0.16) for hue in _HUES},
    **{f"{hue}-dot": Style("paper", 1, fill=hue, marker="circle", size=4.5) for hue in _HUES},
    "positive": Style("paper", 1, fill="blue", marker="circle", size=6),
    "negative": Style("paper", 1, fill="orange", marker="triangle", size=6),
    "positive-hollow": Style("blue", 0.8, marker="circle", size=2.4),
    "negative-hollow": Style("orange", 0.8, marker="triangle", size=2.4),
    "positive-side": Style(fill="blue", opacity=0.055),
    "negative-side": Style(fill="orange", opacity=0.06),
    "positive-hull": Style("blue", 1, fill="blue", opacity=0.12),
    "negative-hull": Style("orange", 1, fill="orange", opacity=0.14),
    "boundary": Style("ink", 2.2),
    "canonical": Style("muted", 1.3, (6, 4)),
    "band": Style(fill="muted", opacity=0.11),
    "shade": Style(fill="muted", opacity=0.06),
    "cone": Style(fill="green", opacity=0.3),
    "guide": Style("muted", 1, (2, 3)),
    "rule": Style("rule", 1),
    "slack": Style("purple", 2),
    "error": Style("red", 2.6),
    "free": Style("ink", 1.5, marker="circle", size=10.5),
    "bound": Style("purple", 1.4, marker="square", size=10),
    "wrong": Style("red", 1.5, marker="diamond", size=10),
    "current": Style("green", 2.5, fill="green", opacity=0.15, marker="circle", size=14),
    "target": Style("ink", 1.5, fill="paper", marker="circle", size=4),
    "handle": Style("paper", 1.5, fill="green", marker="square", size=7.5),
}
FONT_SIZE = 13.0
