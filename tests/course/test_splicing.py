"""A mistake in assembly that a notebook has put together is reported at its cell and line."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import notebooks
from ringlab.course.splicing import spliced

JUDGE = '''
from ringlab import check
from ringlab.course.splicing import spliced
FRAME = """.syntax unified; .global polymul; .type polymul, %function
polymul: body
  bx lr"""
def judge(body):
    try:
        print(check(spliced(FRAME, body=body), "17, x^4+1", "cortex-m4"))
    except Exception as error:
        print(*error._render_traceback_(), sep="\\n")
'''
MISTAKES = {
    'judge("""nop\n  .rept 3\n  mlaa r4, r5, r6, r4  @ one; two\n  .endr""")': (
        "Cell In[2]:3: Error: bad instruction `mlaa r4,r5,r6,r4'"
    ),
    'a = "nop; nop;"\nb = "ldr.w r5, [r1, #99999]"\njudge(a + b)': "Cell In[3]:2: Error: offset",
    "judge('''nop\nnop\nnop\nmovs r7, #POLYMUL_M''')": "Cell In[4]:4: Error: undefined symbol",
    'judge("""adds r1, #2\nldm r1, {r2, r3}""")': "Cell In[5]:2, polymul+0x2",
}


def test_a_macro_takes_the_place_of_its_name_and_keeps_its_own_lines():
    assert spliced("nop\n2:dot @ here", dot="\n mul a, b; add a, c").splitlines() == [
        *('#line 1 "frame"', "nop", "2:"),
        *('#line 2 "dot"', "mul a, b", '#line 2 "dot"', "add a, c"),
    ]


@pytest.mark.slow
def test_the_assembler_and_the_verdict_name_the_cell_and_its_line():
    run = notebooks.execute(new_notebook(cells=list(map(new_code_cell, [JUDGE, *MISTAKES]))))
    for cell, place in zip(run.cells[1:], MISTAKES.values(), strict=True):
        assert " ".join(cell.outputs[0].text.split()).count(place) == 1, cell.outputs[0].text
