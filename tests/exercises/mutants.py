"""Small slips made in a piece of code, one at a time."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Gt],
}
NAMES = {"max": "min", "argmax": "argmin", "maximum": "minimum", "sum": "mean", "var": "std"}
NAMES |= {new: old for old, new in NAMES.items()}


def mutants(source):
    """Each mutant's code, by the line in which it differs."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    found = list(_without_brackets(original))
    for node in ast.walk(tree):
        for field, value in ast.iter_fields(node):
            holder, keys = (
                (value, range(len(value))) if isinstance(value, list) else (vars(node), [field])
            )
            for key in keys:
                child = holder[key]
                for holder[key] in _slips(child):
                    found.append(ast.unparse(tree))
                holder[key] = child
    lines = original.splitlines()
    return {
        next(
            new.strip() for old, new in zip(lines, code.splitlines(), strict=False) if old != new
        ): code
        for code in found
        if code != original
    }


def _slips(node):
    def changed(**fields):
        new = copy.copy(node)
        vars(new).update(fields)
        return new

    yield from (other() for other in OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            yield from (ast.Constant(number + step) for step in (1, -1))
            if number >= 50:
                yield ast.Constant(number // 10)
        case ast.UnaryOp(operand=operand) | ast.Attribute(value=operand, attr="T"):
            yield operand
        case ast.BinOp(left=left, right=right, op=ast.Sub() | ast.Div()):
            yield from (changed(left=right, right=left), left)
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.Attribute(attr=name) if name in NAMES:
            yield changed(attr=NAMES[name])
        case ast.Call(func=ast.Attribute(attr="abs" | "sqrt" | "sign" | "log"), args=[argument]):
            yield argument
        case ast.Call(keywords=[*others, _]):
            yield changed(keywords=others)
        case ast.Return(value=ast.Tuple(elts=parts)):
            yield ast.Return(ast.Tuple(parts[::-1]))
        case ast.Return(value=value):
            yield from (ast.Return(ast.UnaryOp(ast.USub(), value)), ast.Expr(value))


def _without_brackets(code):
    opened = []
    for k, character in enumerate(code):
        if character == "(":
            opened.append(k)
        elif character == ")" and code[(start := opened.pop()) - 1] in " ([-":
            try:
                yield ast.unparse(ast.parse(code[:start] + code[start + 1 : k] + code[k + 1 :]))
            except SyntaxError:
                continue
