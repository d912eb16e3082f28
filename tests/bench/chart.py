"""CPU per move as grouped bars, in SVG."""

COLOURS = {"samedeal": "#15803d", "echo": "#9ca3af", "socketio": "#2563eb", "colyseus": "#c2410c"}


def growth_chart(sizes, cpu_us):
    """Each group has a scale of its own: a nearly idle server's cost is mostly that of waking up."""
    parts, top = ['<text x="16" y="26" font-weight="bold">Server CPU per move, in µs (shorter is better)</text>'], 40
    for index, players in enumerate(sizes):
        longest = max(costs[index] for costs in cpu_us.values())
        parts.append(f'<text x="16" y="{top + 16}" font-weight="bold">{players:,} players</text>')
        for name, costs in cpu_us.items():
            top, width = top + 22, 440 * costs[index] / longest
            parts.append(f'<text x="100" y="{top + 14}" text-anchor="end">{name}</text>')
            parts.append(f'<rect x="110" y="{top}" width="{width:.0f}" height="18" fill="{COLOURS[name]}"/>')
            parts.append(f'<text x="{116 + width:.0f}" y="{top + 14}">{costs[index]:.0f}</text>')
        top += 30
    frame = f'xmlns="http://www.w3.org/2000/svg" width="620" height="{top}" font-family="sans-serif" font-size="13"'
    return "\n".join([f"<svg {frame}>", '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>", ""])
