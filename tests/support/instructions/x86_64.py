"""Snippets for every entry of x86-64's table."""

from ringlab.instructions.x86_64 import TABLE
from support.instructions.comparison import Subject
from support.instructions.rigs import X86Rig
from support.instructions.snippets import expanded

_CONDITIONS = "e ne s ns o no b ae a be l ge g le"

_EVERY_WIDTH = """
    <add|adc|sub|sbb|cmp|and|test|or|xor|mov|xchg> $a, $d
    <add|sub|cmp|and|test|mov> $size ptr [rsi + 3], <$d|-5>
    <sub|sbb|xor|test|add> $a, $a
    <or|cmp|mov> $a, <[rsi - 7]|100>
    xchg [rsi], $a
    <not|neg|inc|dec|mul|imul> $a
    <shl|shr|sar|rol|ror> $a, <1|5|17|cl>
    mov cl, <0|32>; <shl|sar|ror> $a, cl
    <inc|shr> $size ptr [rsi]
    <stos|movs>$letter
    mov ecx, <0|3>; rep <stos|movs>$letter
"""
_WIDE = """
    lea $a, [<rdx + r8*4 - 9|rax*8|rip + back|rax + rax*2>]
    imul $a, <$d|[rsi]|$d, -3329|$a, 7>
    mov<zx|sx> $a, <dl|byte ptr [rsi]>
    <shld|shrd> $a, $d, <0|1|11|16>
    bt $a, <5|37|$c>
    cmovl $a, [rsi]
"""
_WIDEST = """
    mov<zx|sx> $a, dx
    <bswap $a|andn $a, $d, $a|rorx $a, $d, 13>
    <shlx|shrx|sarx|bextr|bzhi> $a, $d, $c
    mov ecx, <0x0905|0x2800|0x0110>; <bextr|bzhi> $a, $d, $c
    mulx <$a, $d|$d, $d>, <$a|[rsi]>
"""
_GENERAL = """
    <mov|add|xchg> <ah, dl|al, dh|ah, al>
    movzx eax, dh
    movsxd rax, <edx|dword ptr [rsi]>
    movabs rax, 0x87654321fedcba98
    mov <eax, 0x87654321|rax, -2|rax, [scratch + 8]|rax, [rip + scratch + 8]>
    mov ecx, 3; mov rax, [rsi + rcx*8 - 16]
    <cbw|cwde|cdqe|cwd|cdq|cqo>
    <nop|endbr64|xchg ax, ax|nop dword ptr [rax + rax]|xchg eax, eax|cs nop word ptr [rax + rax]>
    prefetch<t0|t1|t2|nta> [rsi]
    push <rax|-5|0x12345678|rsp|qword ptr [rsp + 8]>
    pop <rax|rsp|qword ptr [rsp + 8]>
    leave
    jmp 1f; inc rax; 1:
    lea rcx, [rip + 1f]; <jmp|call|notrack jmp> rcx; inc rax; 1:
    call 1f; inc rax; jmp 2f; 1: <|rep> ret; 2:
"""
_BINARY = """
    p<add|sub><b|w|d|q|sb|sw|usb|usw>
    p<avgb|avgw|mullw|mulld|mulhw|mulhuw|mulhrsw|muldq|muludq|maddwd|maddubsw>
    pcmp<eq|gt><b|w|d|q>
    p<min|max><s|u><b|w|d>
    psign<b|w|d>
    <pand|pandn|por|pxor>
    <and|andn|or|xor|unpckl|unpckh>p<s|d>
    ph<add|sub><w|d>
    pack<s|u>s<wb|dw>
    punpck<l|h><bw|wd|dq|qdq>
"""
_BINARY_FORMS = """
    $op xmm0, xmm1
    v$op ymm0, ymm1, [rsi + 2]
"""
_SOME_BINARY = "paddw psubd pmullw pmulhw pmulhrsw pmuldq pand pxor pcmpeqd pcmpgtw packusdw"
_FURTHER_FORMS = """
    $op xmm0, <xmm0|xmm3|[rsi + 16]>
    v$op xmm0, xmm1, xmm0
"""
_SSE_AND_AVX = """
    <pshufb $d, ${x}3|palignr $d, ${x}1, 5|palignr $d, [rsi], 21|palignr $d, ${x}1, 40>
    <shufps|shufpd|pblendw|blendps|blendpd> $d, ${x}1, <0x1b|0xc6>
    ps<llw|lld|llq|rlw|rld|rlq|raw|rad> $d, <3|16|200|xmm3>
    ps<l|r>ldq $d, <3|17>
    pabs<b|w|d> ${x}0, ${x}1
    pshuf<d|lw|hw> ${x}0, <${x}1, 0x1b|[rsi], 0xd8>
    mov<dqa|aps|apd> <${x}0, ${x}1|${x}0, [rsi + 32]|[rsi - 32], ${x}0>
    mov<dqu|ups|upd> <${x}0, [rsi + 3]|[rsi - 3], ${x}0>
    <pmovmskb|movmskps|movmskpd> eax, ${x}1
    lddqu ${x}0, [rsi + 1]
    mov<ddup|sldup|shdup> ${x}0, <${x}1|[rsi]>
    pmov<s|z>x<bw|bd|bq|wd|wq|dq> ${x}0, <xmm1|[rsi + 1]>
"""
_HALF_VECTORS = """
    mov<d xmm0, eax|d eax, xmm1|q xmm0, rax|q rax, xmm1|q xmm0, xmm1>
    mov<d|q|ss|sd> <xmm0, [rsi + 1]|[rsi + 1], xmm0>
    mov<ss|sd|lhps|hlps> $d, xmm1
    mov<l|h>p<s|d> <$d, [rsi + 1]|[rsi + 1], xmm0>
    pinsr<b|w|d> $d, <eax, 1|[rsi + 1], 19>
    pinsrq $d, <rax, 1|[rsi + 1], 2>
    <pextrb|pextrw|pextrd|extractps> <eax, xmm1, 1|[rsi + 1], xmm1, 19>
    pextrq <rax|[rsi]>, xmm1, 1
    insertps $d, <xmm1, 0x9a|xmm1, 0x70|[rsi], 0xe1>
"""
_OTHER_VECTORS = """
    <pblendvb|blendvps|blendvpd> xmm1, xmm2
    v<pblendvb|blendvps|blendvpd> <ymm0, ymm1, ymm2, ymm0|xmm0, xmm1, [rsi], xmm3>
    vpcmpgtw ymm0, ymm1, ymm2; vpblendvb ymm0, ymm1, ymm2, ymm0
    vpacksswb xmm0, xmm1, xmm2; vpmovsxbw ymm0, xmm0; vpblendvb ymm0, ymm1, ymm2, ymm0
    vp<max|min><u|s>w xmm0, xmm1, xmm3; vpcmpeqw xmm0, <xmm0, xmm1|xmm1, xmm0|xmm0, xmm2>
    movd xmm3, ecx; psrlq xmm3, 28; <psraw|pslld|psrlq> xmm0, xmm3
    vpsrld ymm3, ymm3, 26; vps<llv|rlv|rav>d ymm0, ymm1, ymm3
    vpsrlq ymm3, ymm3, 57; vps<llv|rlv>q <ymm0, ymm1, ymm3|xmm0, xmm1, xmm3>
    vpermilp<s|d> <xmm0, xmm1|ymm0, ymm1>, <0x1b|0xc6>
    vperm<q|pd> ymm0, <ymm1, 0x1b|[rsi], 0xd8>
    vperm<d|ps> ymm0, ymm3, ymm1
    vperm2<i|f>128 ymm0, ymm1, ymm0, <0x20|0x31|0x83|0x4e>
    vpblendd <xmm0, xmm1, xmm2|ymm0, ymm1, ymm2>, 0xa6
    vpbroadcast<b|w|d|q> <xmm0, xmm1|ymm0, [rsi + 1]>
    vbroadcasts<s|d> ymm0, <xmm1|[rsi]>
    vbroadcast<i|f>128 ymm0, [rsi + 1]
    vinsert<i|f>128 ymm0, ymm1, <xmm0, 1|[rsi], 2>
    vextract<i|f>128 <xmm0, ymm1, 1|[rsi + 1], ymm1, 2>
    vzero<upper|all>
"""
_KNOWN_ONLY = """
    mov edx, 0; or r8d, 1; div <r8|r8d|r8w>
    <movzx eax, al; or dl, 1; div dl|movsx eax, al; and dl, 0xf5; or dl, 4; idiv dl>
    and r8, -11; or r8, 4; <cqo; idiv r8|cdq; idiv r8d|cwd; idiv r8w>
    mov ecx, edx; <shl|shr|sar|rol> <al|ax|eax|rax>, cl
    mov ecx, r8d; <shld|shrd> <eax, edx|rax, rdx>, cl
    <bextr|bzhi|sarx> rax, rdx, r8
    <tzcnt|lzcnt|popcnt> <eax, edx|rax, rdx>
    or edx, 0x400; <bsf|bsr> <eax, edx|rax, rdx>
    v<pshufb|permd|psllvd|psravd|psrlvq> ymm0, ymm1, ymm2
"""


def _with_v(snippets):
    return [f"v{one}" for one in snippets]


def _two_forms(text, size):
    """$d is SSE's destination. AVX has a first source after it."""
    sse = [one.replace("$d", "xmm0") for one in expanded(text, x="xmm", d="$d")]
    avx = [one.replace("$d", f"{size}0, {size}2") for one in expanded(text, x=size, d="$d")]
    return sse + _with_v(avx)


SUBJECT = Subject(
    X86Rig,
    TABLE,
    data={"rax": 64, "rdx": 64, "r8": 64} | dict.fromkeys(["ymm0", "ymm1", "ymm2"], 256),
    public={"rcx": 64, "ymm3": 256},
    pointers={"rsi": 64, "rdi": 8, "rsp": 64, "rbp": 80},
    snippets=[
        *expanded(
            _EVERY_WIDTH,
            a="al ax eax rax",
            d="dl dx edx rdx",
            size="byte word dword qword",
            letter="b w d q",
        ),
        *expanded(_WIDE, a="ax eax rax", d="dx edx rdx", c="cx ecx rcx"),
        *expanded(_WIDEST, a="eax rax", d="edx rdx", c="ecx rcx"),
        *expanded(_GENERAL),
        *expanded("set$c ah\ncmp rdx, r8; cmov$c eax, edx", c=_CONDITIONS),
        *expanded(_BINARY_FORMS, op=" ".join(expanded(_BINARY))),
        *expanded(_FURTHER_FORMS, op=_SOME_BINARY),
        *_two_forms(_SSE_AND_AVX, "ymm"),
        *_two_forms(_HALF_VECTORS, "xmm"),
        *expanded(_OTHER_VECTORS),
    ],
    known_only=[*expanded(_KNOWN_ONLY), *expanded("j$c 1f; inc rax; 1:", c=_CONDITIONS)],
)
