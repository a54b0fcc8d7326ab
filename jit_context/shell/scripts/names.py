"""What each name in some code stands for: its variables, its imports, and the language's own."""

from jit_context.shell.scripts import library
from jit_context.shell.scripts.acts import Acts, environment_variable
from jit_context.shell.scripts.syntax import NAME, SIGN, Cursor, Token, take_names
from jit_context.shell.scripts.values import Value, listed, named, one_of, path_object


class Names:
    def __init__(self, acts: Acts, arguments: list[str]) -> None:
        self.acts = acts
        self.library_functions = library.functions_of(acts.language)
        self.variables: dict[str, Value] = {}
        given = [Value(word) for word in arguments]
        self.constants = {
            **dict.fromkeys(("sys.argv", "process.argv"), listed([Value(), *given])),
            **dict.fromkeys(("ARGV", "@ARGV", "$ARGV"), listed(given)),
            "sys.executable": Value("python3"),
            "process.execPath": Value("node"),
            "__dirname": Value("."),
        }

    def bind(self, names: list[Token], choices: list[Value]) -> None:
        """Several names share out the items of each choice."""
        self.acts.spend(len(names) * len(choices))
        for at, name in enumerate(names):
            own = choices if len(names) == 1 else [item for one in choices for item in (one.items or [])[at : at + 1]]
            self.acts.spend(sum(len(value.texts) for value in own))
            self.variables[name.text] = own[0] if len(own) == 1 else one_of(own)

    def assign(self, target: Token, value: Value) -> None:
        if target.kind == NAME:
            self.variables[target.text] = value
        elif target.text == "{" and value.name:  # `const {rmSync: remove} = require("fs")`
            names = Cursor(target.children)
            while names.at < len(names.tokens):
                member = names.next().text
                name = names.next().text if names.take(SIGN, ":") else member
                self.variables[name] = self.member(value, member)
        else:
            names = Cursor([target])
            self.bind(take_names(names), [value])

    def add_import(self, name: str, module: str, member: str) -> None:
        value = self.acts.imported(Value(module))
        if member != "*":
            self.variables[name] = self.member(value, member) if member else value
        elif not self.acts.is_inert(module):
            self.acts.may_start_more = True
        else:
            for function in self.library_functions:
                if function.startswith(module + "."):
                    short = function.removeprefix(module + ".").partition(".")[0]
                    self.variables[short] = named(f"{module}.{short}", is_imported=True)

    def global_value(self, name: str, is_imported: bool) -> Value:
        self.acts.spend(len(name))
        name = name.replace("fs.promises", "fs").removesuffix(".default").lstrip(".")
        value = self.constants.get(name) or named(name, is_imported)
        if name in library.ENVIRONMENTS:
            value.secret = ""
        return value

    def member(self, owner: Value, member: str) -> Value:
        if owner.secret == "" and self.acts.language == "node":
            return owner if member == "parsed" else environment_variable(member)  # `dotenv.config().parsed`
        if owner.is_path and member == "parent":
            return path_object(Value(*(f"{text}/.." for text in owner.texts)))
        if owner.name or owner.is_imported:
            return self.global_value(f"{owner.name}.{member}", owner.is_imported)
        return Value()
