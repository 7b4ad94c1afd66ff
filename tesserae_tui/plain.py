"""Transcript text made safe for a terminal."""

_CONTROLS = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]),
    ord("\n"): "\n",
    ord("\t"): "\t",
    0x1B: "␛",
}


def plain(text: str) -> str:
    """Without the characters that move the cursor, start an escape sequence or reverse the line."""
    return text.translate(_CONTROLS)
