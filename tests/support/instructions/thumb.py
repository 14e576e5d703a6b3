"""Snippets for every entry of Thumb's table."""

from ringlab.instructions.thumb import TABLE
from support.instructions.comparison import Subject
from support.instructions.rigs import ThumbRig
from support.instructions.snippets import expanded

_CONDITIONS = "eq ne hs lo mi pl vs vc hi ls ge lt gt le"
_OPPOSITES = "ne eq lo hs pl mi vc vs ls hi lt ge le gt"

_ARITHMETIC = """
    <add|sub|rsb|adc|sbc|and|eor|orr|bic|orn><|s> r0, r1, <r2|r2, asr #7|#0x3fc00>
    <add|sub|adc|sbc|and|eor|orr|bic>s r0, <r1|r0|r4>
    <add|sub>s r0, r0, r2; <adc|sbc>s r1, r1, <r2|r2, asr #31|#0>
    asr r1, r0, #31; subs r0, r0, r2; sbcs r1, r1, r2, asr #31; sbcs r0, r0, r2
    <adds|subs> r0, <r1, #7|#200|r1, r1>
    <adds|ands> r0, r1, r2, <lsl #1|lsl #31|lsr #1|lsr #32|asr #32|ror #13|rrx>
    <ands|bics|orns> r0, r1, #<0|255|0x00ab00ab|0xab00ab00|0xabababab|0x80000000|0xff000000>
    <add|eor> r0, r0, r0, <lsl #16|lsr #16|ror #16>
    rsbs r0, r1, #0
    add r0, <r1|sp|sp, #8|pc>
    <add|sub> sp, #8
    <addw|subw> r0, <r1|sp>, #4095
    <cmp|cmn|tst|teq> r0, <r1|r0|#0|#0x80000000|r1, lsl #3>
    <mov|mvn><|s> r0, <r1|#17|#0xff000000>
    mvn<|s> r0, r1, <lsr #5|rrx>
    mov r0, <sp|pc>
    <movw|movt> r0, #0xbeef
    <|nop;> adr<|.w> r0, 1f; b 1f; .balign 4; 1: nop
    .balign 4; 1: nop; adr.w r0, 1b
    <lsl|lsr|asr|ror><|s> r0, r1, <#1|#16|#31|r4>
    <lsr|asr>s r0, r1, #32
    movw r4, #<0|1|32|33|64|256>; <lsl|lsr|asr|ror>s r0, r4
    rrx<|s> r0, r1
    <s|u>xt<b|h|b16> r0, r1<|, ror #8|, ror #24>
    <s|u>xta<b|h|b16> r0, r1, r2<|, ror #16>
    <ubfx|sbfx|bfi> r0, <r1, #0, #32|r1, #3, #11|r0, #16, #16|r1, #31, #1>
    bfc r0, <#0, #32|#5, #20>
    ssat r0, <#1, r1|#16, r1|#32, r1|#12, r1, lsl #4|#16, r0, asr #9>
    usat r0, <#0, r1|#16, r1|#31, r1|#12, r1, lsl #4|#8, r0, asr #9>
    <s|u>sat16 r0, #<1|12|15>, r1
    <rev|rbit|rev16|revsh> r0, r1
    mul r0, <r1, r2|r0, r0|r1, r4>
    muls r0, r1, r0
    <mla|mls> r0, r1, <r2, r3|r0, r0>
    nop<|.w>
"""
_DSP = """
    smul<bb|bt|tb|tt|wb|wt> r0, <r1, r2|r0, r4>
    smla<bb|bt|tb|tt|wb|wt|d|dx> r0, <r1, r2, r3|r0, r4, r0>
    smls<d|dx> r0, r1, r2, r3
    smu<ad|adx|sd|sdx> r0, r1, <r2|r1>
    <smull|umull|smlal|umlal|umaal> r0, r1, <r2, r3|r1, r0|r0, r4>
    <smlalbb|smlalbt|smlaltb|smlaltt|smlald|smlaldx|smlsld|smlsldx> r0, r1, r2, <r3|r0>
    smmul<|r> r0, r1, <r2|r4>
    smml<a|s><|r> r0, r1, <r2, r3|r4, r0>
    pkhbt r0, r1, r2<|, lsl #5|, lsl #16|, lsl #31>
    pkhtb r0, r1, r2, asr #<1|16|17|32>
    <s|u|q|uq|sh|uh><add16|sub16|asx|sax|add8|sub8> r0, <r1, r2|r0, r4>
    q<|d><add|sub> r0, r1, r2
    <|ssub16 r3, r1, r2;|uadd8 r3, r3, r0;> sel r0, r1, r2
"""
_TRANSFERS = """
    <ldr|str><|b|h> r0, <[r5]|[r5, #4]|[r5, #-7]|[r5, #3]!|[r5], #-5|[sp, #8]>
    ldrs<b|h> r0, <[r5, #2]|[r5, #-7]!|[r5], #5>
    movs r4, #3; <ldr|str|ldrsh|strb> r0, [r5, r4<|, lsl #2>]
    ldr r5, [r5]
    <|nop;> <ldr|ldr.w|ldrsh|ldrb> r0, 1f; b 2f; .balign 4; 1: .word 0x8765c3a1; 2:
    b 2f; .balign 4; 1: .word 0x8765c3a1, 7; 2: <|nop;> <ldr r0|vldr s0|vldr d1>, 1b
    b 2f; .balign 4; 1: .word 0x8765c3a1, 7; 2: ldrd r0, r1, 1b
    <ldrd|strd> r2, r0, <[r5]|[r5, #-8]|[r5, #12]!|[r5], #-4>
    <ldm|stm><|db> r5<|!>, {r0, r2, r3}
    ldm r5, {r0, r5}
    <push|pop><|.w> <{r1}|{r0, r2, r3}>
    <vldr|vstr> <s1|d1>, [r5<|, #-12>]
    <vldm|vstm><ia r5|ia r5!|db r5!>, <{s1-s3}|{d0-d1}>
    <vpush|vpop> <{s1-s2}|{d1}>
    vmov <r0, s1|s2, r1|s0, s3|r0, r1, d1|d0, r2, r1|r1, r0, s1, s2|s1, s2, r3, r0>
    pld [r5, #32]
"""
_BLOCKS = """
    it $c; add$c r0, r1
    cmp r0, r1; ite $c; mov$c r2, #1; mov$o r2, r3
"""
_LONGER_BLOCKS = """
    itete $c; add$c r0, #1; sub$o r0, r1, r2; lsl$c r1, r0, #3; eor$o r1, r0
    ittee $c; mul$c r0, r1, r0; rsb$c r2, r0, #0; mvn$o r0, r1; adc$o r0, r2
    itt $c; mov$c r0, r1; cmp$c r0, r2
    it $c; adds$c r0, r1, r2
    cmp r0, #0; it $c; vmov$c s0, r1
"""
_BRANCHES = """
    b<|.w> 1f; adds r0, #1; 1:
    bl 1f; adds r0, #1; 1: mov r1, lr
    adr.w r4, 1f + 1; <bx|blx> r4; adds r0, #1; 1:
    adr.w r4, 1f + 1; blx r4; 1: mov r1, lr
    adr.w r4, 1f + 1; push {r4}; <pop {pc}|ldr pc, [sp], #4>; adds r0, #1; 1:
    movs r4, #1; tbb [pc, r4]; .byte 1, 2; adds r0, #1; adds r1, #1
    movs r4, #1; tbh [pc, r4, lsl #1]; .short 2, 3; adds r0, #1; adds r1, #1
"""
_KNOWN_ONLY = """
    <cbz|cbnz> r0, 1f; adds r1, #1; 1:
    <sdiv|udiv> r0, r1, r2
    clz r0, r1
    <lsl|lsr|asr|ror>s r0, r1, r2
    it eq; <ldreq|streq> r0, [r5], #4
    it ne; bne 1f; adds r0, #1; 1:
    itte ge; cmpge r0, r1; addge r2, #1; sublt r3, #1
    it lo; uadd8lo r0, r1, r2
"""

SUBJECT = Subject(
    ThumbRig,
    TABLE,
    data=dict.fromkeys(["r0", "r1", "r2", "r3", "s0", "s1", "s2", "s3"], 32),
    public={"r4": 32},
    pointers={"r5": 64, "sp": 64},
    snippets=[
        *(one for text in (_ARITHMETIC, _DSP, _TRANSFERS, _BRANCHES) for one in expanded(text)),
        *expanded(_BLOCKS, c=_CONDITIONS, o=_OPPOSITES),
        *expanded(_LONGER_BLOCKS, c="eq lt hi", o="ne ge ls"),
    ],
    known_only=[*expanded(_KNOWN_ONLY), *expanded("b$c 1f; adds r0, #1; 1:", c=_CONDITIONS)],
)
