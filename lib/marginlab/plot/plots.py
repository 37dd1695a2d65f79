"""A scene that is drawn only when it is shown, so that several can first be put in a row."""

import os
from dataclasses import dataclass, replace
from typing import Any

from marginlab.figures import draw
from marginlab.scenes import Examples, Scene

PAGE_WIDTH = 820


@dataclass(frozen=True, repr=False)
class Plot:
    scene: Scene

    def save(self, path: str | os.PathLike) -> None:
        draw(self.scene).save(path)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        return draw(self.scene)._repr_mimebundle_()

    def __repr__(self) -> str:
        return f"<Picture: {self.scene.alt}>"


def row(*plots: Plot) -> Plot:
    """Several plots side by side, shrunk to the width of a page."""
    panels = [panel for plot in plots for panel in plot.scene.panels]
    width = sum(panel.view.size[0] for panel in panels)
    borders = sum(panel.outer_size[0] for panel in panels) - width
    shrink = min((PAGE_WIDTH - borders) / width, 1)
    for k, panel in enumerate(panels):
        size = tuple(round(side * shrink) for side in panel.view.size)
        marks = [
            replace(mark, scale=mark.scale * shrink**0.5) if isinstance(mark, Examples) else mark
            for mark in panel.marks
        ]
        panels[k] = replace(panel, marks=marks, view=replace(panel.view, size=(size[0], size[1])))
    alt = " ".join(dict.fromkeys(plot.scene.alt for plot in plots))
    key = list(dict.fromkeys(entry for plot in plots for entry in plot.scene.key))
    return Plot(Scene(panels, alt, key))
