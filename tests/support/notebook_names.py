"""Whether a notebook's cells, controls and exercises work in any order after Run All.

They do if each name that is shared between cells has one meaning. So a name that a cell takes from
outside, or that a function looks up when it is called, must be bound by one cell only, and no other
cell may change its value in place. A scratch name, which each cell binds before it reads it, may be
used again. A cell that draws shared values at random must set the seed. A folded solution counts as
another version of the answer cell above it, and nothing may depend on either.
"""

import ast
import builtins
import re
import symtable
from collections import defaultdict
from dataclasses import dataclass, field

from support.notebook_checks import as_python, solutions

MUTATORS = {"add", "append", "clear", "extend", "insert", "pop", "remove", "reverse", "setdefault"}
MUTATORS |= {"sort", "update"}
RANDOM = re.compile(r"(.*\.)?random_\w+|random|rand(int|range)|choice|sample|shuffle")


def looked_up(node):
    """The global names that a function, a class or a comprehension reads."""
    tables = symtable.symtable(ast.unparse(node), "cell", "exec").get_children()
    for table in tables:
        tables += table.get_children()
        yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())


@dataclass
class Names(ast.NodeVisitor):
    """Follows the top level of one cell in the order in which it runs."""

    bound: set = field(default_factory=set)
    taken: set = field(default_factory=set)
    """Read before the cell binds them."""
    late: set = field(default_factory=set)
    """Read by a function, whenever it is called."""
    changed: set = field(default_factory=set)
    """Taken from another cell, and changed in place."""
    imported: dict = field(default_factory=dict)
    drawing: set = field(default_factory=set)
    """The notebook's functions so far that return random values."""
    drawn: set = field(default_factory=set)
    """Given a random value."""

    def draws(self, node):
        calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
        called = map(ast.unparse, calls)
        return any(name in self.drawing or RANDOM.fullmatch(name) for name in called)

    def read(self, names):
        self.taken |= set(names) - self.bound

    def visit_in_order(self, *nodes):
        for node in filter(None, nodes):
            self.visit(node)

    def visit_Name(self, node):
        if isinstance(node.ctx, ast.Load):
            self.read([node.id])
        else:
            self.bound.add(node.id)

    def visit_Assign(self, node):
        self.visit_in_order(node.value, *node.targets)
        if self.draws(node.value) and "set_random_seed" not in self.taken:
            parts = (part for target in node.targets for part in ast.walk(target))
            self.drawn.update(part.id for part in parts if isinstance(part, ast.Name))

    def visit_NamedExpr(self, node):
        self.visit_in_order(node.value, node.target)

    def visit_AugAssign(self, node):
        if isinstance(node.target, ast.Name):
            self.read([node.target.id])
        self.visit_in_order(node.value, node.target)

    def visit_For(self, node):
        self.visit_in_order(node.iter, node.target, *node.body, *node.orelse)

    def visit_ExceptHandler(self, node):
        self.bound |= {node.name} - {None}
        self.generic_visit(node)

    def visit_Import(self, node):
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.bound.add(name)
            self.imported[name] = f"an import from {getattr(node, 'module', name)}"

    def visit_FunctionDef(self, node):
        self.visit_in_order(*node.decorator_list, *node.args.defaults)
        self.late.update(looked_up(node))
        self.bound.add(node.name)
        if self.draws(node):
            self.drawing.add(node.name)

    def visit_ClassDef(self, node):
        self.late.update(looked_up(node))
        self.bound.add(node.name)

    def visit_Lambda(self, node):
        self.visit_in_order(*node.args.defaults)
        self.late.update(looked_up(node))

    def visit_ListComp(self, node):
        # As the body of a function, a comprehension shows all the outer names that it reads.
        self.read(looked_up(ast.parse(f"lambda: {ast.unparse(node)}")))

    def visit_Call(self, node):
        if isinstance(node.func, ast.Attribute) and node.func.attr in MUTATORS:
            self.change(node.func.value)
        # A lambda that is handed to a function such as `min` is called at once.
        late = set(self.late)
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and hasattr(builtins, node.func.id):
            self.read(self.late - late)
            self.late = late

    def visit_Subscript(self, node):
        if not isinstance(node.ctx, ast.Load):
            self.change(node)
        self.generic_visit(node)

    def change(self, node):
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        if isinstance(node, ast.Name) and node.id not in self.bound:
            self.changed.add(node.id)

    visit_ImportFrom, visit_Attribute = visit_Import, visit_Subscript
    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp


def names_by_cell(notebook):
    """Each cell's number, its names, and whether it is a folded solution.

    A solution has the number of its answer cell.
    """
    last_code, drawing = 0, set()
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code":
            last_code = number
        for source in [cell.source] if cell.cell_type == "code" else solutions(cell):
            names = Names(drawing=drawing)
            names.visit(ast.parse(as_python(source)))
            yield last_code, names, cell.cell_type != "code"


def order_faults(notebook):
    cells = list(names_by_cell(notebook))
    binders, answers, drawn = defaultdict(dict), set(), set()
    for number, names, folded in cells:
        for name in names.bound:
            # To import the same thing twice gives it no second meaning.
            binders[name].setdefault(names.imported.get(name, number), number)
        if folded:
            answers |= names.bound - set(names.imported)
        drawn |= names.drawn
    for number, names, folded in cells:
        for name in sorted((names.taken | names.late) & set(binders)):
            first, *others = binders[name].values()
            if others:
                yield f"cell {number} reads {name}, which is bound in cells {[first, *others]}"
            elif first > number or (first == number and name in names.taken and not folded):
                yield f"cell {number} reads {name} before cell {first} binds it"
            elif first < number and name in answers:
                yield f"cell {number} reads {name} from the answer in cell {first}"
            elif first < number and name in drawn:
                yield f"cell {number} reads {name} from cell {first}, which draws with no seed"
        for name in sorted(names.changed):
            yield f"cell {number} changes {name}, which belongs to another cell"
