"""Tells from the text of OfflineIMAP's `folderfilter`, which is never run, whether it rejects a folder."""

import ast


def rejects(source: str, name: str) -> bool:
    """False where it takes more than comparing the name with fixed strings to tell."""
    try:
        match ast.parse(source.strip(), mode="eval").body:
            case ast.Lambda(ast.arguments(args=[argument]), body):
                return _verdict(body, argument.arg, _levelled(name)) is False
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return False


def _verdict(test: ast.expr, variable: str, name: str) -> bool | None:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            verdict = _verdict(operand, variable, name)
            return None if verdict is None else not verdict
        case ast.BoolOp(operator, operands):
            verdicts = {_verdict(operand, variable, name) for operand in operands}
            decisive = isinstance(operator, ast.Or)
            return decisive if decisive in verdicts else None if None in verdicts else not decisive
        case ast.Call(ast.Attribute(ast.Name(subject), "startswith" | "endswith" as method), [affix]):
            if subject == variable and (affixes := _strings(affix)):
                return name.startswith(affixes) if method == "startswith" else name.endswith(affixes)
        case ast.Compare(left, [ast.In() | ast.NotIn() | ast.Eq() | ast.NotEq() as operator], [right]):
            lefts, rights = (
                (name,) if isinstance(side, ast.Name) and side.id == variable else _strings(side)
                for side in (left, right)
            )
            if lefts and rights:
                in_text = isinstance(operator, ast.In | ast.NotIn) and not hasattr(right, "elts")
                found = lefts[0] in (rights[0] if in_text else rights)
                return found == isinstance(operator, ast.In | ast.Eq)
    return None


def _strings(node: ast.expr) -> tuple[str, ...]:
    """A string, or those in a list. Nothing if it holds anything else."""
    items = node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]
    texts = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    return tuple(map(_levelled, texts)) if len(texts) == len(items) else ()


def _levelled(name: str) -> str:
    """The server's separator is not known, so both usual ones count as the same."""
    return name.replace(".", "/")
