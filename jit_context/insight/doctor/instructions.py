"""Whether the text of the project's instruction files reaches the agent."""

from collections.abc import Iterator
from pathlib import Path

from jit_context import user_files
from jit_context.index.tree import Tree
from jit_context.model.finding import Finding
from jit_context.sources.instructions import export, first_format
from jit_context.sources.instructions.adopted import read_adopted
from jit_context.sources.instructions.documents import find_documents
from jit_context.sources.instructions.repository import Repository


def check_instructions(tree: Tree) -> Iterator[Finding]:
    if first_format.is_in_use(tree):
        yield Finding("warning", "instructions", first_format.PROBLEM, first_format.ADVICE)
    for file in filter(None, dict.fromkeys(export.root_files(tree).values())):
        if notice := export.cut_off_notice(tree, file, user_files.text_or_empty(Path(tree.root, file))):
            yield Finding("warning", "instructions", notice, "Move more of it into entries, with `jit adopt`.")
    yield from _withheld(tree)


def _withheld(tree: Tree) -> Iterator[Finding]:
    """A host may have come to follow a file since its entries were kept from that host."""
    limited = {entry: entry.form.commas("host") for entry in read_adopted(tree) if "\nhost:" in entry.text}
    for document in find_documents(Repository(tree.root))[0] if limited else []:
        own = [hosts for entry, hosts in limited.items() if hosts and document.file in entry.origin.files]
        if left_out := [host for host in document.hosts if any(host not in hosts for hosts in own)]:
            message = f"{', '.join(left_out)} now follows {document.file}, but is not given what was moved out of it."
            yield Finding("warning", "instructions", message, "Add it to `host` in those entries.")
