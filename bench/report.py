"""Markdown tables and an SVG bar chart."""

import math
from html import escape

COLOURS = {"QEMU": "#e69f00", "Transom, cold": "#8fc3e8", "Transom, warm": "#0b62a4"}


def table(heads: list[str], rows: list[list[str]]) -> str:
    """The first column holds names and the others figures."""
    lines = [heads, ["---"] + ["---:"] * (len(heads) - 1), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"


def with_spread(figure: str, spread: float | None) -> str:
    return figure if spread is None else f"{figure} ({spread:+.0%})"


def chart(title: str, ratios: dict[str, dict[str, float]]) -> str:
    """One group of bars per row and one bar per runner, with a dashed line at native speed."""
    width, left, top, bar, gap = 720, 130, 62, 12, 10
    runners = list(next(iter(ratios.values())))
    group = bar * len(runners) + gap
    bottom = top + group * len(ratios)
    scale = (width - left - 50) / math.ceil(max(1, *(max(row.values()) for row in ratios.values())))

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'

    def box(x: float, y: float, length: float, runner: str) -> str:
        return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{bar - 1}" fill="{COLOURS[runner]}"/>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(left, 22, title, 'font-size="15"')]
    for column, runner in enumerate(runners):
        x = left + 130 * column
        parts += [box(x, 35, bar, runner), text(x + bar + 5, 45, runner)]
    for index, (name, row) in enumerate(ratios.items()):
        y = top + group * index
        parts.append(text(left - 8, y + (group - gap) / 2 + 4, name, 'text-anchor="end"'))
        for runner, ratio in row.items():
            label = text(left + max(ratio, 1) * scale + 4, y + bar - 2, f"{ratio:.2f}", 'font-size="10"')
            parts += [box(left, y, ratio * scale, runner), label]
            y += bar
    parts += [
        f'<path d="M{left + scale:.1f} {top - 4}V{bottom}" stroke="black" stroke-dasharray="3"/>',
        text(left + scale, bottom + 14, "native", 'text-anchor="middle"'),
    ]
    size = f'width="{width}" height="{bottom + 24}" viewBox="0 0 {width} {bottom + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *parts, "</svg>\n"])
