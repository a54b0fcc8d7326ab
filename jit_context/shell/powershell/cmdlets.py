"""What each cmdlet does, as POSIX commands."""

from __future__ import annotations

from jit_context.hints import Callable
from jit_context.shell.translation import as_path, program_name, quote

_COMMON_PARAMETERS = (
    "WhatIf! Confirm! Verbose! Debug! ErrorAction ea WarningAction wa InformationAction ProgressAction ErrorVariable "
    "ev OutVariable ov Encoding Credential"
)
_SAME_PARAMETERS = {"LiteralPath": "Path", "PSPath": "Path", "lp": "Path", "FilePath": "Path", "Args": "ArgumentList"}


class Word:
    is_literal = False
    is_comma_list = False  # it starts a list such as `a,b`, which a program gets as one word
    parameter = ""  # its name, if it is one
    attached: list[Word] | None = None  # the value in `-Name:value`

    def __init__(self, posix: str, text: str) -> None:
        self.posix = posix  # one word of POSIX shell. It may run commands, so it is written out only once.
        self.text = text  # its value, with a stand-in for each part that is not known


def literal(text: str) -> Word:
    word = Word(quote(text), text)
    word.is_literal = True
    return word


def runs_commands(word: Word) -> bool:
    return not word.is_literal and '"$(' in word.posix


def reusable(word: Word) -> Word:
    """Return a copy that may be written out again, since it runs nothing."""
    if word.is_literal or runs_commands(word):
        return literal(word.text)
    return Word(word.posix, word.text)


def concatenated(words: list[Word]) -> Word:
    text = "".join(word.text for word in words)
    if all(word.is_literal for word in words):
        return literal(text)
    return Word("".join(word.posix for word in words), text)


def as_posix_path(word: Word) -> Word:
    if word.is_literal:
        return literal(as_path(word.text.replace("\\", "/")))
    # The only backslash that is not the path's own is in the POSIX spelling of a quote.
    posix = "'\\''".join(piece.replace("\\", "/") for piece in word.posix.split("'\\''"))
    return Word(posix, word.text.replace("\\", "/"))


class Bound:
    """A cmdlet's arguments by parameter. In `signature`, a switch ends in `!`. Those in `positions` need no name."""

    def __init__(self, signature: str, positions: str, arguments: list[list[Word]]) -> None:
        self.given: dict[str, list[Word]] = {}
        self.named: set[str] = set()  # the parameters whose name was typed
        self.is_whole = True  # every parameter is one of the cmdlet's
        unnamed: list[list[Word]] = []
        waiting = ""
        for argument in arguments:
            first = argument[0]
            if first.parameter:
                name = _parameter_named(first.parameter, signature)
                self.is_whole = self.is_whole and bool(name)
                name = name or f"{first.parameter}!"
                self.named.add(name.rstrip("!"))
                waiting = "" if name.endswith("!") or first.attached else name
                if not (first.attached and first.attached[0].text.lower() == "$false"):
                    self.given[name.rstrip("!")] = first.attached or []
            elif waiting:
                self.given[waiting], waiting = argument, ""
            else:
                self.is_whole = self.is_whole and not first.text.startswith("--")
                unnamed.append(argument)
        free = [name for name in positions.split() if name not in self.given] or positions.split()[-1:] or [""]
        for at, argument in enumerate(unnamed):
            self.given.setdefault(free[min(at, len(free) - 1)], []).extend(argument)

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def __getitem__(self, name: str) -> list[Word]:
        return self.given.get(name, [])


def _parameter_named(typed: str, signature: str) -> str:
    """Any start of a name will do, in any case. Of several that fit, the first in the signature is taken."""
    names = f"{signature} {_COMMON_PARAMETERS}".split()
    typed = typed.lower()
    fitting = [name for name in names if name.lower().rstrip("!") == typed]
    fitting += [name for name in names if name.lower().startswith(typed)]
    return _SAME_PARAMETERS.get(fitting[0], fitting[0]) if fitting else ""


_FILES = "Path LiteralPath PSPath lp Force! Filter Include Exclude PassThru!"
_WEB = (
    "Uri OutFile InFile Method Body Headers ContentType Form UseBasicParsing! TimeoutSec UserAgent "
    "SkipCertificateCheck!"
)
# Aliases that are also programs. With options that the cmdlet does not have, the program is meant.
PROGRAMS_TOO = ("rm", "rmdir", "cp", "mv", "cat", "ls", "tee", "curl", "wget", "mkdir", "kill", "sort", "sc", "diff")
# Windows' programs on files, which the reader of cmd knows.
WINDOWS_PROGRAMS = ("findstr", "xcopy", "robocopy", "more", "format")
# These pass their input on, or drop it, and do nothing that a rule on POSIX commands is about.
FILTERS = (
    "where-object where ? select-object select sort-object measure-object measure group-object group format-table ft "
    "format-list fl format-wide out-string out-host out-null convertto-json convertfrom-json convertfrom-csv "
    "convertto-csv convertfrom-stringdata get-unique get-member gm get-help help get-command gcm start-sleep"
)


class Stage:
    """A place in a pipeline."""

    def __init__(self, posix: str = "", items: list[Word] | None = None) -> None:
        self.posix = posix  # empty if it only passes its input on
        self.items = items  # the paths or strings that it puts out, if they are known


class Cmdlet:
    def __init__(self, names: str, act: Callable[[Bound, Stage | None], Stage], positions: str, signature: str) -> None:
        self.name, *self.aliases = names.split()
        self.act = act
        self.positions = positions
        self.signature = signature


def look_up(name: str) -> Cmdlet | None:
    name = name.lower().rpartition("\\")[2] if name.lower().startswith("microsoft.") else name.lower()
    return next((cmdlet for cmdlet in _CMDLETS if name == cmdlet.name.lower() or name in cmdlet.aliases), None)


def _spelt(program: str, words: list[Word]) -> str:
    return " ".join([program, *(word.posix for word in words)])


def _paths(bound: Bound, before: Stage | None) -> list[Word]:
    """Return the paths that it is given, or else those that are piped to it."""
    piped = (before.items or [literal("$_")]) if before else []
    return [as_posix_path(word) for word in bound["Path"] or piped]


def _narrowed(paths: list[Word], bound: Bound) -> list[Word]:
    """With `-Filter` or `-Include`, only what fits them is meant."""
    patterns = bound["Filter"] or bound["Include"]
    if not patterns or patterns[0].text in ("*", "*.*"):
        return paths
    between = "/**/" if "Recurse" in bound else "/"
    if len(paths) > 1 and len(patterns) > 1:
        patterns = [literal("$_")]  # since each pair would make the text grow with their product
    return [literal(path.text.removesuffix("/*") + between + pattern.text) for path in paths for pattern in patterns]


def _environment(paths: list[Word]) -> Stage | None:
    """`env:` is a drive whose items are the environment's variables."""
    if not paths or not paths[0].text.lower().startswith("env:"):
        return None
    name = paths[0].text[4:].strip("/")
    return Stage(_spelt("printenv", [literal(name)] if name.strip("*") else []))


def _remove(bound: Bound, before: Stage | None) -> Stage:
    paths = _narrowed(_paths(bound, before), bound)
    if paths and paths[0].text.lower().startswith(("env:", "variable:", "alias:", "function:")):
        return Stage(":")
    flags = [flag for name, flag in (("Recurse", "-r"), ("Force", "-f")) if name in bound]
    return Stage(_spelt(" ".join(["rm", *flags]), paths))


def _read(bound: Bound, before: Stage | None) -> Stage:
    paths = _paths(bound, before)
    return _environment(paths) or Stage(_spelt("cat", paths))


def _list(bound: Bound, before: Stage | None) -> Stage:
    paths = _paths(bound, before) or [literal(".")]
    items = _narrowed([reusable(path) for path in paths], bound)
    if not (bound["Filter"] or bound["Include"]):
        items = [item if _is_pattern_or_file(item.text) else concatenated([item, literal("/*")]) for item in items]
    return _environment(paths) or Stage(_spelt("ls", paths), items)


def _is_pattern_or_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return "*" in name or ("." in name and name.strip(".") != "")


def _item(bound: Bound, before: Stage | None) -> Stage:
    paths = _paths(bound, before)
    return _environment(paths) or Stage(_spelt("ls -d", paths), [reusable(path) for path in paths])


def _test(bound: Bound, before: Stage | None) -> Stage:
    return Stage(_spelt("test -e", _paths(bound, before)))


def _join(bound: Bound, before: Stage | None) -> Stage:
    pieces = [piece for word in bound["Path"] + bound["ChildPath"] for piece in (literal("/"), word)]
    path = as_posix_path(concatenated(pieces[1:]))
    return Stage(_spelt("echo", [path]), [reusable(path)])


def _write(bound: Bound, before: Stage | None, appends: bool = False) -> Stage:
    program = "tee -a" if appends or "Append" in bound else "tee"
    written = _spelt(program, _paths(bound, None))
    content = bound["Value"] or bound["InputObject"]
    return Stage(f"{_spelt('echo', content)} | {written}" if content else written)


def _append(bound: Bound, before: Stage | None) -> Stage:
    return _write(bound, before, appends=True)


def _new(bound: Bound, before: Stage | None, is_folder: bool = False) -> Stage:
    if bound["Name"]:
        bound.given["Path"] = [concatenated([*(bound["Path"] or [literal(".")])[:1], literal("/"), bound["Name"][0]])]
    if is_folder or any(word.text.lower().startswith("d") for word in bound["ItemType"] + bound["Type"]):
        return Stage(_spelt("mkdir", _paths(bound, None)))
    return _write(bound, before) if bound["Value"] else Stage(_spelt("touch", _paths(bound, None)))


def _new_folder(bound: Bound, before: Stage | None) -> Stage:
    return _new(bound, before, is_folder=True)


def _transfer(program: str) -> Callable[[Bound, Stage | None], Stage]:
    def act(bound: Bound, before: Stage | None) -> Stage:
        target = [as_posix_path(word) for word in bound["Destination"] or [literal(".")]]
        return Stage(_spelt(f"{program} -r" if "Recurse" in bound else program, _paths(bound, before) + target))

    return act


def _rename(bound: Bound, before: Stage | None) -> Stage:
    paths = _paths(bound, before)[:1]
    folder, slash, _ = "".join(path.text for path in paths).rpartition("/")
    return Stage(_spelt("mv", [*paths, concatenated([literal(folder + slash), *bound["NewName"]])]))


def _search(bound: Bound, before: Stage | None) -> Stage:
    files = bound["Path"] or (before.items if before and before.posix.startswith("ls ") else None) or []
    program = "grep -q -e" if "Quiet" in bound else "grep -e"
    return Stage(_spelt(program, [concatenated(bound["Pattern"]), *map(as_posix_path, files)]))


def _print(bound: Bound, before: Stage | None) -> Stage:
    words = bound["Object"] + bound["InputObject"] + bound["Message"]
    return Stage(_spelt("echo", words), [reusable(word) for word in words]) if words else Stage()


def _on_paths(program: str) -> Callable[[Bound, Stage | None], Stage]:
    return lambda bound, before: Stage(_spelt(program, _paths(bound, before)))


def _download(bound: Bound, before: Stage | None) -> Stage:
    words = list(bound["Uri"])
    for name, option in (("Method", "-X"), ("OutFile", "-o"), ("InFile", "-T"), ("Body", "-d")):
        for word in bound[name][:1]:
            value = literal(word.text.upper()) if name == "Method" else word
            words += [literal(option), as_posix_path(value) if name.endswith("File") else value]
    return Stage(_spelt("curl", words))


def _evaluate(bound: Bound, before: Stage | None) -> Stage:
    """Text that the line spells out is read as PowerShell. Any other is as good as piped to a shell."""
    if not bound["Command"]:
        is_spelt_out = before and before.items and before.items[0].is_literal and "$(…)" not in before.items[0].text
        return Stage("pwsh -Command -" if is_spelt_out else "sh")
    code = concatenated(bound["Command"])
    return Stage(_spelt("pwsh -Command" if code.is_literal else "eval", [code]))


def _start(bound: Bound, before: Stage | None) -> Stage:
    words = [literal(program_name(word.text)) for word in bound["Path"][:1]]
    for argument in bound["ArgumentList"]:
        words += [literal(piece.strip('"')) for piece in argument.text.split()] if argument.is_literal else [argument]
    started = _spelt("", words).strip() or ":"
    folder = [as_posix_path(word) for word in bound["WorkingDirectory"]]
    return Stage(f"({_spelt('cd', folder)}; {started})" if folder else started)


def _archive(bound: Bound, before: Stage | None) -> Stage:
    return Stage(_spelt("zip -r", [*map(as_posix_path, bound["DestinationPath"]), *_paths(bound, before)]))


def _stop(bound: Bound, before: Stage | None) -> Stage:
    program = "pkill" if bound["Name"] else "kill"
    return Stage(_spelt(f"{program} -9" if "Force" in bound else program, bound["Name"] or bound["Id"]))


def _fixed(posix: str) -> Callable[[Bound, Stage | None], Stage]:
    return lambda bound, before: Stage(posix)


_WRITING = f"{_FILES} Value NoNewline! AsByteStream!"
_OUTPUT = "FilePath Path LiteralPath Append! Force! NoClobber! NoNewline! InputObject Width Variable Delimiter"
_PRINTING = "Object InputObject Message ForegroundColor BackgroundColor NoNewline! Separator"
_CMDLETS = (
    Cmdlet("Remove-Item ri rm rmdir del erase rd", _remove, "Path", f"Recurse! {_FILES}"),
    Cmdlet("Get-Content gc cat type", _read, "Path", f"{_FILES} Raw! Tail TotalCount Head First Last Wait! Delimiter"),
    Cmdlet("Import-Csv ipcsv", _read, "Path", f"{_FILES} Delimiter Header"),
    Cmdlet("Format-Hex fhx", _read, "Path", _FILES),
    Cmdlet("Set-Content sc", _write, "Path Value", _WRITING),
    Cmdlet("Add-Content ac", _append, "Path Value", _WRITING),
    Cmdlet("Clear-Content clc", _on_paths("truncate -s 0"), "Path", _FILES),
    Cmdlet("Out-File", _write, "Path Encoding", _OUTPUT),
    Cmdlet("Tee-Object tee", _write, "Path", _OUTPUT),
    Cmdlet("Export-Csv epcsv", _write, "Path", f"{_OUTPUT} NoTypeInformation!"),
    Cmdlet("New-Item ni", _new, "Path", "Path Name ItemType Type Value Target Force!"),
    Cmdlet("mkdir md", _new_folder, "Path", "Path Name Force!"),
    Cmdlet("Copy-Item cpi copy cp", _transfer("cp"), "Path Destination", f"{_FILES} Destination Recurse!"),
    Cmdlet("Move-Item mi move mv", _transfer("mv"), "Path Destination", f"{_FILES} Destination"),
    Cmdlet("Rename-Item rni ren", _rename, "Path NewName", f"{_FILES} NewName"),
    Cmdlet("Compress-Archive", _archive, "Path DestinationPath", f"{_FILES} DestinationPath CompressionLevel Update!"),
    Cmdlet(
        "Get-ChildItem gci dir ls",
        _list,
        "Path Filter",
        f"{_FILES} Recurse! File! Directory! Hidden! Name! Depth Attributes",
    ),
    Cmdlet("Get-Item gi", _item, "Path", _FILES),
    Cmdlet("Resolve-Path rvpa", _on_paths("echo"), "Path", f"{_FILES} Relative!"),
    Cmdlet("Test-Path", _test, "Path", f"{_FILES} PathType"),
    Cmdlet("Join-Path", _join, "Path ChildPath", "Path ChildPath Resolve!"),
    Cmdlet("Get-Location gl pwd", _fixed("pwd"), "", ""),
    Cmdlet("Set-Location sl cd chdir", _on_paths("cd"), "Path", _FILES),
    Cmdlet("Push-Location pushd", _on_paths("pushd"), "Path", _FILES),
    Cmdlet("Pop-Location popd", _fixed("popd"), "", ""),
    Cmdlet(
        "Select-String sls",
        _search,
        "Pattern Path",
        f"Pattern {_FILES} SimpleMatch! CaseSensitive! Quiet! List! NotMatch! AllMatches! Raw! Context InputObject",
    ),
    Cmdlet("Write-Output echo write", _print, "Object", _PRINTING),
    Cmdlet("Write-Host", _print, "Object", _PRINTING),
    Cmdlet("Write-Warning", _print, "Object", _PRINTING),
    Cmdlet("Write-Error", _print, "Object", _PRINTING),
    Cmdlet("Write-Verbose", _print, "Object", _PRINTING),
    Cmdlet("Write-Debug", _print, "Object", _PRINTING),
    Cmdlet("Write-Information", _print, "Object", _PRINTING),
    Cmdlet("Set-Clipboard scb", _fixed("clip"), "Value", "Value Append!"),
    Cmdlet("Invoke-WebRequest iwr curl wget", _download, "Uri", f"{_WEB} useb!"),
    Cmdlet("Invoke-RestMethod irm", _download, "Uri", f"{_WEB} useb!"),
    Cmdlet("Invoke-Expression iex", _evaluate, "Command", "Command"),
    Cmdlet(
        "Start-Process saps start",
        _start,
        "Path ArgumentList",
        "FilePath ArgumentList Args WorkingDirectory Wait! NoNewWindow! PassThru! Verb WindowStyle "
        "RedirectStandardOutput RedirectStandardError",
    ),
    Cmdlet("Stop-Process spps kill", _stop, "Id", "Id Name Force! PassThru!"),
    Cmdlet("Format-Volume", _fixed("mkfs /dev/disk"), "DriveLetter", "DriveLetter FileSystem Force!"),
    Cmdlet("Clear-Disk", _fixed("wipefs -a /dev/disk"), "Number", "Number RemoveData! RemoveOEM!"),
    Cmdlet("Stop-Computer", _fixed("shutdown"), "", "Force!"),
    Cmdlet("Restart-Computer", _fixed("reboot"), "", "Force!"),
)

# .NET's methods, as the cmdlet that does the same with the same arguments.
METHODS = {
    **dict.fromkeys(("io.file::readalltext", "io.file::readalllines", "io.file::readallbytes"), "Get-Content"),
    **dict.fromkeys(("io.file::writealltext", "io.file::writealllines", "io.file::writeallbytes"), "Set-Content"),
    **dict.fromkeys(("io.file::appendalltext", "io.file::appendalllines"), "Add-Content"),
    **dict.fromkeys(("io.file::delete", "io.directory::delete"), "Remove-Item"),
    **dict.fromkeys(("io.file::move", "io.directory::move"), "Move-Item"),
    "io.file::readlines": "Get-Content",
    "io.file::copy": "Copy-Item",
    "io.path::combine": "Join-Path",
    "scriptblock::create": "Invoke-Expression",
    "downloadstring": "Invoke-RestMethod",
}
