"""A diagram as a file of its own, for pages that lack the site's style sheet."""

import re

_STYLE = """
svg { font: 12.5px sans-serif; background: #fff; }
text { fill: #1f2933; }
.label { font-weight: 600; }
.caption, .note { fill: #52606d; font-size: 11.5px; }
.message { paint-order: stroke; stroke: #fff; stroke-width: 5px; }
.stage { fill: #f5f7fa; stroke: #cbd2d9; }
.state { fill: #e6f0fa; stroke: #1860a8; }
.state--final { fill: #fff; stroke: #1f2933; stroke-width: 2; }
.action { fill: #fff; stroke: #52606d; }
.lifeline { stroke: #cbd2d9; stroke-width: 2; }
.arrow path { fill: none; stroke: #52606d; stroke-width: 1.6; }
.arrow polygon { fill: #52606d; }
.reply path { stroke-dasharray: 5 4; }
"""


def standalone(inline_svg: str) -> str:
    """An SVG document, with the namespace and the colours that an inline one gets from its page."""
    attributes, _, body = inline_svg.removeprefix("<svg").partition(">")
    attributes = re.sub(r' style="[^"]*"', "", attributes)
    return f'<svg xmlns="http://www.w3.org/2000/svg"{attributes}><style>{_STYLE}</style>{body}\n'
