"""Snippets for every entry of AArch64's table."""

from ringlab.instructions.aarch64 import TABLE
from support.instructions.comparison import Subject
from support.instructions.rigs import AArch64Rig
from support.instructions.snippets import expanded

_CONDITIONS = "eq ne hs lo mi pl vs vc hi ls ge lt gt le"

_EITHER_WIDTH = """
    <add|sub><|s> ${r}0, ${r}1, <${r}2|#5, lsl #12|${r}0, asr #7|w2, sxth #2>
    <adc|sbc><|s> ${r}0, ${r}1, ${r}2
    <cmp|cmn> ${r}0, <${r}1|#0|${r}1, lsr #3>
    <neg|ngc|mvn> ${r}0, ${r}1
    <negs|ngcs> ${r}0, ${r}1
    <and|ands|orr|eor> ${r}0, ${r}1, <${r}2|#0xff0|${r}1, ror #9>
    <bic|bics|orn|eon> ${r}0, ${r}1, ${r}2, lsl #4
    tst ${r}0, <${r}1|#1>
    mov ${r}0, <${r}1|${r}zr|#-2|#0xbeef0000|#0x3ffffc>
    <movz|movn|movk> ${r}0, #<0|0xbeef|0xffff>, lsl #<0|16>
    <lsl|lsr|asr|ror> ${r}0, ${r}1, <#1|#$top|${r}4>
    <sbfx|ubfx|sbfiz|ubfiz|bfi|bfxil> ${r}0, ${r}1, #<3, #11|16, #15>
    bfi ${r}0, ${r}zr, #3, #9
    sxt<b|h> ${r}0, w1
    extr ${r}0, ${r}1, ${r}2, #<0|13>
    <rbit|rev|rev16> ${r}0, ${r}1
    <mul|mneg> ${r}0, ${r}1, <${r}2|${r}4>
    <madd|msub> ${r}0, ${r}1, ${r}2, ${r}0
    <csel|csinc|csinv|csneg> ${r}0, ${r}1, ${r}2, <lt|hi>
    <cinc|cinv|cneg> ${r}0, ${r}1, le
    csetm ${r}0, mi
    <ccmp|ccmn> ${r}0, <${r}1, #5, ne|#3, #10, ge>
    <ldr|str> ${r}0, [x5<]|, #8]|, #-3]|, #5]!|], #-7>
    <ldp|stp> ${r}1, ${r}0, [x5<, #-16]|, #8]!|], #24>
    <ldnp|stnp> ${r}0, ${r}1, [sp, #16]
    ldrs<b|h> ${r}0, [x5<, #2]|, #-3]|], #1>
    ldr ${r}0, 1f; b 2f; 1: .quad 0x87654321fedcba98; 2:
"""
_GENERAL = """
    add x0, x1, w2, <uxtb|uxth #1|uxtw #4|sxtb #3|sxtw>
    subs x0, x1, x2, <uxtx #1|sxtx>
    adds w0, w1, w2, <uxtb #4|uxtw|sxtw #1>
    <add|sub> <x0|sp>, sp, #32
    mov <x0, sp|sp, x5|w0, wsp>
    and sp, x5, #-64
    movk x0, #0xbeef, lsl #48
    uxt<b|h> w0, w1
    <sxtw x0, w1|rev32 x0, x1>
    <s|u><mull|mnegl> x0, w1, <w2|w4>
    <s|u><maddl|msubl> x0, w1, w2, x0
    <s|u>mulh x0, x1, <x2|x4>
    <adr|adrp> x0, back
    <ldr|str><b|h> w0, [x5<, #2]|, #-3]|, #1]!>
    ldrsw x0, [x5<, #4]|, #-3]|], #1>
    ldpsw x0, x1, [x5, #-8]<|!>
    mov x4, #3; <ldr x0|str x0|ldr d0>, [x5, x4<|, lsl #3>]
    mov w4, #-3; <ldrh|strh> w0, [x5, w4, sxtw<| #1>]
    mov x4, #0x100000001; ldr q0, [x5, w4, uxtw #4]
    ldr x5, [x5]
    <str|ldr> xzr, [sp, #-16]!
    <ldr|str> <b|h|s|d|q>0, [x5<, #16]|, #-3]|], #1>
    <ldp|stp> <s1, s0|d1, d0|q1, q0>, [x5, #-32]<|!>
    <ldr q0|ldrsw x0>, 1f; b 2f; 1: .quad 0x87654321fedcba98, 5; 2:
    prfm pldl1keep, <[x5, #8]|[x5, #-3]|back>
    <nop|hint #34|hint #25|hint #29>
    b 1f; add x0, x0, #1; 1:
    bl 1f; add x0, x0, #1; 1: mov x1, x30
    adr x4, 1f; <br|ret> x4; add x0, x0, #1; 1:
    adr x30, 1f; <blr x30|ret>; add x0, x0, #1; 1: mov x1, x30
"""
_EVERY_LANE = """
    <add|sub|cmeq|cmtst|cmgt|cmge|cmhi|cmhs|addp> v0.$t, v1.$t, v2.$t
    <s|u><qadd|qsub> v0.$t, v0.$t, v2.$t
    <s|u><shl|rshl> v0.$t, v1.$t, v4.$t
    <zip|uzp|trn><1|2> v0.$t, v1.$t, v0.$t
    <neg|abs|sqneg|sqabs> v0.$t, v1.$t
    cm<eq|gt|ge|lt|le> v0.$t, v1.$t, #0
    <shl|sli> v0.$t, v1.$t, #$left
    <ushr|sshr|sri|srshr|urshr|ssra|usra|srsra|ursra> v0.$t, v1.$t, #<3|$bits>
    dup v0.$t, <v1.$e[1]|${r}1>
    mov v0.$e[1], <v1.$e[0]|${r}1>
    <umov ${r}0|mov ${e}0>, v1.$e[1]
    <ld|st>1 {v0.$t<|-v1.$t|-v2.$t|-v3.$t>}, [x5]
    <ld|st><2 {v0.$t-v1|3 {v1.$t-v3|4 {v0.$t-v3>.$t}, [x5]
    <ld|st><1 {v1|2 {v0.$e-v1|3 {v1.$e-v3|4 {v0.$e-v3>.$e}[1], [x5], x4
    ld<1r {v1|2r {v0.$t-v1|3r {v1.$t-v3|4r {v0.$t-v3>.$t}, [x5]
"""
_SHORT_LANES = """
    <mul|mla|mls> v0.$t, v1.$t, v2.$t
    <s|u><min|max|abd|hadd|hsub|rhadd> v0.$t, v1.$t, v2.$t
    addv ${e}0, v1.$t
    <s|u><minv|maxv> ${e}0, v1.$t
    smov x0, v1.$e[2]
    rev64 v0.$t, v1.$t
"""
_PRODUCTS = """
    <mul|mla|mls> v0.$t, v1.$t, <v2.$e[3]|v4.$t>
    <sqdmulh|sqrdmulh> v0.$t, v1.$t, <v2.$t|v1.$t|v0.$e[1]|v4.$e[3]>
    <sqdmulh|sqrdmulh> ${e}0, ${e}1, <${e}2|v2.$e[3]>
    <s|u><mull|mlal|mlsl>$two v0.$w, v1.$t, v0.$e[3]
    sqd<mull|mlal|mlsl>$two v0.$w, v1.$t, <v2.$t|v1.$e[1]>
    <orr|bic|movi|mvni> v0.$t, #0xa5<|, lsl #8>
"""
_TWO_SIZES = """
    <s|u><addl|subl|abdl|mull|mlal|mlsl>$two v0.$w, v1.$t, v0.$t
    <s|u><addw|subw>$two v0.$w, v1.$w, v2.$t
    <s|u>shll$two v0.$w, v1.$t, #<0|5>
    shll$two v0.$w, v1.$t, #$bits
    <xtn|sqxtn|uqxtn|sqxtun>$two v0.$t, v1.$w
    <shrn|rshrn|sqshrn|sqrshrn|uqshrn|uqrshrn|sqshrun|sqrshrun>$two v0.$t, v0.$w, #<3|$bits>
    <|r><addhn|subhn>$two v0.$t, v1.$w, v2.$w
"""
_BYTES = """
    <and|bic|orr|orn|eor|bsl|bit|bif> v0.$t, v1.$t, <v2|v4>.$t
    cmgt v0.8h, v1.8h, v2.8h; bsl v0.$t, v1.$t, v2.$t
    <mov|mvn|rev16|rev32> v0.$t, v1.$t
    movi v0.$t, #0xa5
    ext v0.$t, v1.$t, v0.$t, #<0|3>
    <tbl|tbx> v0.$t, {v1.16b<|-v2.16b|-v3.16b>}, v4.$t
"""
_OTHER_VECTORS = """
    <add|sub|cmeq|cmgt|cmhi|cmtst|sqadd> d0, d1, d2
    <neg|abs> d0, d1
    <shl|sshr|ushr|usra|sli|sri> d0, d1, #9
    <sshl|ushl> d0, d1, d4
    <sqxtn|uqxtn> h0, s1
    sqrshrn s0, d1, #7
    addp d0, v1.2d
    <s|u><addlp|adalp> <v0.4h, v1.8b|v0.4s, v1.8h|v0.2d, v0.4s|v0.1d, v1.2s>
    <s|u>addlv <h0, v1.16b|s0, v1.4h|d0, v1.4s>
    movi <d0|v0.2d>, #<0|0xff00ffff0000ff00|0xff>
    <movi|mvni> v0.4s, #0xa5, <lsl #24|msl #8|msl #16>
    fmov <w0, s1|s0, w1|x0, d1|d0, x1|s0, s1|d0, d1|x0, v1.d[1]|v0.d[1], x1|d0, xzr>
    fneg <v0.2d, v1.2d|v0.4s, v1.4s|v0.2s, v0.2s|d0, d1|s0, s1>
    smov w0, v1.h[7]
    rev32 v0.8h, v1.8h
    <ld|st>1 {v0.8h, v1.8h}, [x5], #32
    <ld|st>4 {v0.4s-v3.4s}, [x5], #64
"""
_KNOWN_ONLY = """
    <cbz|cbnz> <w0|x0>, 1f; add x1, x1, #1; 1:
    <tbz|tbnz> x0, #<0|31|63>, 1f; add x1, x1, #1; 1:
    <sdiv|udiv|lsl|asr> <w0, w1, w2|x0, x1, x2>
    clz <w0, w1|x0, x1>
    <s|u><shl|rshl> <v0.8h, v1.8h, v2.8h|v0.2d, v1.2d, v2.2d>
    tbl v0.16b, {v0.16b-v3.16b}, v1.16b
"""

SUBJECT = Subject(
    AArch64Rig,
    TABLE,
    data={"x0": 64, "x1": 64, "x2": 64} | dict.fromkeys(["v0", "v1", "v2", "v3"], 128),
    public={"x4": 64, "v4": 128},
    pointers={"x5": 64, "sp": 64},
    snippets=[
        *expanded(_EITHER_WIDTH, r="w x", top="31 63"),
        *expanded(_GENERAL),
        *expanded("<|cmp w1, w2;> cset x0, $c", c=_CONDITIONS),
        *expanded(
            _EVERY_LANE,
            t="8b 8h 4s 2d",
            e="b h s d",
            r="w w w x",
            bits="8 16 32 64",
            left="0 5 31 33",
        ),
        *expanded(_SHORT_LANES, t="8b 8h 4s", e="b h s"),
        *expanded(_PRODUCTS, t="4h 8h 4s", e="h h s", w="4s 4s 2d", two="- 2 2"),
        *expanded(_TWO_SIZES, t="8b 4h 8h 4s", w="8h 4s 4s 2d", two="- - 2 2", bits="8 16 16 32"),
        *expanded(_BYTES, t="8b 16b"),
        *expanded(_OTHER_VECTORS),
    ],
    known_only=[*expanded(_KNOWN_ONLY), *expanded("b.$c 1f; add x0, x0, #1; 1:", c=_CONDITIONS)],
)
