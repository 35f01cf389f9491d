"""tree-sitter-bash's tree to ours. No other module sees tree-sitter."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from loopdiscovery.syntax.shell_masks import masked
from loopdiscovery.syntax.shell_tree import (
    Assignment,
    Case,
    Command,
    For,
    Function,
    Group,
    If,
    Parameter,
    Pipeline,
    Redirect,
    Script,
    Stage,
    Statement,
    Substitution,
    While,
    Word,
)

MAX_NESTING = 40
MAX_UNCLOSED = 200  # brackets; the grammar takes quadratic time to recover from them

_REDIRECTS = ("file_redirect", "herestring_redirect")
# The name and the operator of `${name:-default}`, `${name%suffix}` or `${array[@]}`.
_EXPANSION = re.compile(r"\$\{([\w@*#?!]\w*)(?:\[[@*]\])?(:?[-=+?]|%%?|##?|(?=\}))")


class _UnsupportedError(Exception):
    pass


def parse_with_grammar(text: str) -> Script | None:
    source = text.encode(errors="replace") + b"\n"
    code = masked(source)
    if any(code.count(pair[:1]) - code.count(pair[1:]) > MAX_UNCLOSED for pair in (b"()", b"[]", b"{}")):
        return None
    root = _parser().parse(code).root_node
    try:
        return None if root.has_error else _Reader(source).script(root.children)
    except (_UnsupportedError, RecursionError):
        return None


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._line_ends = [found.start() for found in re.finditer(b"\n", source)]
        self._depth = 0

    def script(self, nodes: Iterable[Node]) -> Script:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise _UnsupportedError
        statements: list[Statement] = []
        for node in nodes:
            if node.type == "&" and statements:
                statements[-1] = statements[-1]._replace(in_background=True)
            elif node.is_named and node.type != "comment":
                statements.append(Statement(self._text(node), self._line(node), self._pipelines(node)))
        self._depth -= 1
        return tuple(statements)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _line(self, node: Node) -> int:
        return bisect_left(self._line_ends, node.start_byte)

    def _pipelines(self, statement: Node) -> tuple[Pipeline, ...]:
        """The grammar binds a redirect to all of `a && b > f`, so its nesting is flattened and built anew."""
        pipelines: list[Pipeline] = []
        stages: list[Stage] = []
        joiner, is_negated, pending = "", False, [statement]
        while pending:
            node = pending.pop()
            if node.type in ("list", "pipeline", "redirected_statement", "negated_command"):
                pending += reversed(node.children)
            elif node.type in ("&&", "||"):
                pipelines.append(Pipeline(tuple(stages), is_negated, joiner))
                stages, joiner, is_negated = [], node.type, False
            elif node.type == "!":
                is_negated = True
            elif node.type in _REDIRECTS:
                stages.append(self._redirected(stages.pop() if stages else Command("", self._line(node), ()), node))
            elif node.is_named and node.type != "comment":
                stages.append(self._stage(node))
        return (*pipelines, Pipeline(tuple(stages), is_negated, joiner))

    def _redirected(self, stage: Stage, node: Node) -> Stage:
        parts = [child for child in node.named_children if child.type != "file_descriptor"]
        operator = self._source[node.start_byte : parts[0].start_byte if parts else node.end_byte]
        target, *arguments = self._words(parts) or [()]
        redirect = Redirect(operator.decode(errors="replace").strip(), target)
        if isinstance(stage, Command):
            source, words = f"{stage.source} {self._text(node)}".strip(), (*stage.words, *arguments)
            return stage._replace(source=source, words=words, redirects=(*stage.redirects, redirect))
        group = stage if isinstance(stage, Group) else Group(self._alone(stage, node))
        return group._replace(redirects=(*group.redirects, redirect))

    def _alone(self, stage: Stage, node: Node) -> Script:
        return (Statement(self._text(node.parent or node), self._line(node), (Pipeline((stage,)),)),)

    def _stage(self, node: Node) -> Stage:
        children = node.children
        match node.type:
            case "command" | "declaration_command" | "unset_command" | "variable_assignments":
                return self._command(node, children)
            case "variable_assignment":
                return self._command(node, [node])
            case "test_command" | "compound_statement" if children[0].type != "{":
                name = "let" if children[0].type == "((" else "test"
                words = self._words(self._operands(children[1:-1]))
                return Command(self._text(node), self._line(node), ((name,), *words))
            case "compound_statement" | "subshell":
                return Group(self.script(children), node.type == "subshell")
            case "if_statement":
                return self._if(children)
            case "for_statement" | "c_style_for_statement":
                variable = self._text(children[1]) if node.type == "for_statement" else ""
                values = self._words(node.children_by_field_name("value")) or ((Parameter("$@", "@", True),),)
                return For(variable, values, self._body(node))
            case "while_statement":
                return While(self.script(children[:-1]), self._body(node), children[0].type == "until")
            case "case_statement":
                arms = tuple(self._arm(child) for child in children if child.type == "case_item")
                return Case(self._word(children[1]), arms)
            case "function_definition":
                return Function(self._text(node.named_children[0]), self.script(node.children_by_field_name("body")))
        raise _UnsupportedError

    def _body(self, loop: Node) -> Script:
        return self.script(loop.children[-1].children)

    def _if(self, nodes: list[Node]) -> If:
        kinds = [node.type for node in nodes]
        start = kinds.index("then")
        end = next((at for at, kind in enumerate(kinds) if kind in ("elif_clause", "else_clause")), len(nodes))
        otherwise: Script = ()
        if "elif_clause" in kinds:
            otherwise = self._alone(self._if(nodes[end].children + nodes[end + 1 :]), nodes[end])
        elif "else_clause" in kinds:
            otherwise = self.script(nodes[end].children)
        return If(self.script(nodes[:start]), self.script(nodes[start:end]), otherwise)

    def _arm(self, node: Node) -> tuple[tuple[Word, ...], Script]:
        patterns = node.children_by_field_name("value")
        return self._words(patterns), self.script(child for child in node.children if child not in patterns)

    def _command(self, node: Node, children: list[Node]) -> Stage:
        others = [child for child in children if child.type not in ("variable_assignment", *_REDIRECTS)]
        if others and others[-1].type == "subshell":
            if self._text(others[0]) != "time":
                raise _UnsupportedError
            return self._stage(others[-1])
        assignments = tuple(self._assignment(child) for child in children if child.type == "variable_assignment")
        stage: Stage = Command(self._text(node), self._line(node), self._words(others), assignments)
        if not (redirects := [child for child in children if child.type in _REDIRECTS]):
            return stage
        for child in redirects:
            stage = self._redirected(stage, child)
        return stage._replace(source=self._text(node)) if isinstance(stage, Command) else stage

    def _assignment(self, node: Node) -> Assignment:
        name, operator, *value = node.children
        is_array = bool(value) and value[0].type == "array"
        values = self._words(value[0].named_children if is_array else value)
        return Assignment(self._text(name), values, is_array, operator.type == "+=")

    def _operands(self, nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.type.endswith("_expression"):
                yield from self._operands(node.children)
            else:
                yield node

    def _words(self, nodes: Iterable[Node]) -> tuple[Word, ...]:
        """Nodes that touch are one word."""
        words: list[Word] = []
        end = -1
        for node in nodes:
            if node.type != "comment":
                words.append((words.pop() if node.start_byte == end else ()) + self._word(node))
                end = node.end_byte
        return tuple(words)

    def _word(self, node: Node, is_quoted: bool = False) -> Word:
        text = self._text(node)
        match node.type:
            case "command_name" | "concatenation":
                return tuple(part for child in node.children for part in self._word(child, is_quoted))
            case "string":
                return self._string(node)
            case "raw_string" | "ansi_c_string":
                return (text[text.find("'") + 1 : -1],)
            case "simple_expansion" | "expansion" | "arithmetic_expansion":
                return (self._parameter(node, text.strip(), is_quoted),)
            case "command_substitution" | "process_substitution":
                return (Substitution(text.strip(), self.script(node.children), is_quoted),)
        return (re.sub(r"\\\n|\\(.)", r"\1", text) if "\\" in text else text,)

    def _string(self, node: Node) -> Word:
        parts: list[str | Parameter | Substitution] = []
        at = self._source.index(b'"', node.start_byte) + 1
        for child in node.named_children:
            if child.type != "string_content":
                text = self._source[child.start_byte : child.end_byte]
                parts += [self._quoted(at, child.end_byte - len(text.lstrip())), *self._word(child, is_quoted=True)]
                at = child.end_byte
        return tuple(part for part in (*parts, self._quoted(at, node.end_byte - 1)) if part) or ("",)

    def _quoted(self, start: int, end: int) -> str:
        text = self._source[start:end].decode(errors="replace")
        return re.sub(r'\\\n|\\(["$`\\])', r"\1", text) if "\\" in text else text

    def _parameter(self, node: Node, text: str, is_quoted: bool) -> Parameter:
        if text.startswith("${{"):
            return Parameter(text, text[3:-2].strip(), is_quoted=True)
        if node.type == "simple_expansion":
            return Parameter(text, text[1:], is_quoted)
        if not (found := _EXPANSION.match(text.replace("[0]", "", 1) if "BASH_SOURCE" in text else text)):
            return Parameter(text, "", is_quoted)
        operand = tuple(part for child in node.named_children[1:] for part in self._word(child, is_quoted))
        return Parameter(text, found[1], is_quoted, found[2], operand)
