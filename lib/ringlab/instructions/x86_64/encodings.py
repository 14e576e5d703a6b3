"""The prefixes that an instruction may have.

The disassembler drops or misreads others, although they can change what the processor does. No
assembler writes them, except those of AVX-512, for which the table is not tested.
"""

import re

_PLAIN = re.compile(
    rb"""
    (?: [\x2e\x3e]* | \x64 )                             # padding, or the thread's segment
    (?: [\xc4\xc5]                                       # AVX
      | [\xf2\xf3] [\x40-\x4f]? \x0f                     # a prefix that is a part of the opcode
      | \x66? \xf3 [\x48\x66]? [\xa4\xa5\xaa\xab]        # rep movs and rep stos
      | \xf3 \xc3 | \xf2 [\xc3\xe8\xe9\xff]              # rep ret, and bnd on a jump
      | \x66? [\x40-\x4f]?                               # halfwords and REX, and then no other
        (?! [\x26\x2e\x36\x3e\x40-\x4f\x62\x64-\x67\xc4\xc5\xf0\xf2\xf3] )
        (?! \x8f [^\x00-\x07\x40-\x47\x80-\x87] )        # AMD's XOP
    )
    """,
    re.VERBOSE,
)
_NOP = re.compile(rb"[\x66\x2e]*\x0f\x1f")
_WIDENED = re.compile(
    rb"[\x2e\x3e\x64]* [\x66\xf2\xf3] [\x48-\x4f] \x0f"
    rb"(?! [\x50\x6e\x7e\xb8\xbc\xbd\xd7] | \x3a [\x16\x22] )",
    re.VERBOSE,
)
"""REX.W hides the prefix of an opcode, except on the few that have a general register."""
_HALFWORD = re.compile(rb"[\x2e\x3e\x64]*\x66")
_WHOLE_WORDS = "j", "call", "ret", "push", "leave", "bswap"
"""With the prefix for halfwords, these have the same text and another meaning."""


def has_plain_prefixes(code: bytes, mnemonic: str) -> bool:
    if _WIDENED.match(code) or (_HALFWORD.match(code) and mnemonic.startswith(_WHOLE_WORDS)):
        return False
    return bool(_PLAIN.match(code) or _NOP.match(code))
