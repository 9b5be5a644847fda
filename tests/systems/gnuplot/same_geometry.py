#!/usr/bin/env python3
"""Usage: same_geometry.py A.svg B.svg

Fails if one of gnuplot's pictures has a line, a shape, a marker or a text where the other has none.
"""

import math
import re
import sys
from xml.etree import ElementTree

# Versions round coordinates and place text a little differently.
TOLERANCE_PIXELS = 2
NUMBER = r"-?\d+(?:\.\d+)?"


def points_in(text):
    return [(float(x), float(y)) for x, y in re.findall(rf"({NUMBER}),({NUMBER})", text)]


def pixels_along(points):
    for (x0, y0), (x1, y1) in zip(points, points[1:]):
        steps = math.ceil(math.hypot(x1 - x0, y1 - y0))
        for step in range(steps + 1 if steps else 0):
            yield x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps


def marks(element):
    """Yields the kind and the position of each drawn pixel, marker and text."""
    tag = element.tag.split("}")[1]
    at = points_in(element.get("transform", ""))
    text = "".join(element.itertext()).strip()
    if tag == "path":
        for stroke in element.get("d").split("M"):
            yield from (("line", point) for point in pixels_along(points_in(stroke)))
    elif tag == "polygon":
        corners = points_in(element.get("points"))
        yield from (("shape", point) for point in pixels_along(corners + corners[:1]))
    elif tag == "use":
        position = at[0] if at else (float(element.get("x")), float(element.get("y")))
        # gnuplot 6 blanks a circle in each error bar, and the scripts shrink it to nothing.
        if "scale(0.00)" not in element.get("transform", ""):
            yield "marker " + element.get("{http://www.w3.org/1999/xlink}href"), position
    elif tag == "g" and at and text:
        yield "text " + text, at[0]
    elif tag != "defs":
        for child in element:
            yield from marks(child)


def read(path):
    return {(kind, round(x), round(y)) for kind, (x, y) in marks(ElementTree.parse(path).getroot())}


def unmatched(these, those):
    near = range(-TOLERANCE_PIXELS, TOLERANCE_PIXELS + 1)
    return sorted(
        (kind, x, y)
        for kind, x, y in these - those
        if not any((kind, x + dx, y + dy) in those for dx in near for dy in near)
    )


def main(first, second):
    pictures = {first: read(first), second: read(second)}
    faults = [f"{path} is empty" for path, found in pictures.items() if not found]
    for path, other in (first, second), (second, first):
        if extra := unmatched(pictures[path], pictures[other]):
            faults.append(f"only {path} has {len(extra)} marks, such as {extra[:3]}")
    return "\n".join(faults) or None


sys.exit(main(*sys.argv[1:]))
