"""What a README says that tells a developer nothing about this folder: a template's text, or help for its users."""

import re

from jit_context.sources.markdown import Block, Section, plain

_FROM_A_TEMPLATE = re.compile(
    r"\b(this (template|starter|boilerplate) (should|provides|will|helps|is|gives|contains|uses)"
    r"|(project|app|application|library|package|site|website|repository) (was |is |has been )?"
    r"(bootstrapped|scaffolded|generated|created|initiali[sz]ed) (with|using|by|from)"
    r"|this is a (blank|starter|sample|new flutter) project|(starter|template) (repository|project|kit)"
    r"|everything you need to build a \w+ (project|library)|this website is built (using|with)"
    r"|this readme would normally document|todo: (give a short introduction|delete this))\b",
    re.I,
)
_OPENING_BLOCKS = 3
_ASIDES = re.compile(
    r"\W*((table of )?contents|licen[cs]e|install(ation|ing)?( .*)?|contribut\w+|authors?|changelog|feedback"
    r"|.*\b(quick[ -]?start|get(ting)? started)\b.*|(basic |example )?usage|how to (use|install).*|examples?|tutorial"
    r"|prerequisites|(python |additional )?(setup|resources)|learn more|next steps|(getting )?help|community)\W*",
    re.I,
)
_INSTALLS_IT = re.compile(
    r"\b(pip3?|pipx|npm|pnpm|yarn|uv|poetry|cargo|gem|go|brew|composer) (install|add|i|get|require) "
    r"(-[UgD] |--(upgrade|save\S*) )*[\"']?[@\w]"
)


def is_from_template(sections: list[Section]) -> bool:
    """A project generator wrote it, and no one has described the folder since."""
    blocks = [block for section in sections for block in section.blocks if not _is_decoration(block)]
    return any(_FROM_A_TEMPLATE.search(plain(block.node)) for block in blocks[:_OPENING_BLOCKS])


def telling_blocks(section: Section, folder: str) -> list[Block]:
    """A guide for users is left out with its subsections. So is all that follows a command to install the package."""
    name = folder.rpartition("/")[2].lower()
    if any(_ASIDES.fullmatch(heading) and heading.lower() != name for heading in section.trail):
        return []
    blocks: list[Block] = []
    for block in section.blocks:
        if block.node.type in ("fence", "code_block") and _INSTALLS_IT.search(block.text):
            return blocks[:-1] if blocks and blocks[-1].text.endswith(":") else blocks
        if not _is_decoration(block):
            blocks.append(block)
    return blocks


def _is_decoration(block: Block) -> bool:
    """Rules, HTML, badges, a table of contents, and reStructuredText's directives."""
    if block.node.type in ("fence", "code_block"):
        return False
    linked = sum(len(plain(node)) for node in block.node.walk() if node.type == "link")
    return linked >= 0.8 * len(plain(block.node)) or block.text.startswith(".. ")
