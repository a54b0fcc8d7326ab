"""What there is to adopt: the instruction files in pieces, and the entries that were made from them earlier."""

from dataclasses import dataclass, field

from jit_context.compiler.problems import Broken
from jit_context.errors import JitError
from jit_context.hosts.instruction_files import NAMES
from jit_context.index.tree import Tree
from jit_context.sources.instructions import first_format
from jit_context.sources.instructions.adopted import Adopted, read_adopted
from jit_context.sources.instructions.corrections import MOVED_BACK, Correction, find_corrections, lines_taken_back
from jit_context.sources.instructions.documents import Document, find_documents, unshared_files
from jit_context.sources.instructions.pieces import Piece, cut
from jit_context.sources.instructions.repository import Repository

COMMITS = 30  # that the plan describes, and the report plays


@dataclass
class Survey:
    tree: Tree
    repository: Repository
    adopted: list[Adopted]
    left_alone: dict[str, str]  # the reason, by the file
    documents: list[Document] = field(default_factory=list)  # those from which text may move
    pieces: dict[str, list[Piece]] = field(default_factory=dict)  # by the document's file
    corrections: dict[str, list[Correction]] = field(default_factory=dict)  # likewise


def take_survey(tree: Tree) -> Survey:
    """Raises JitError if there is no file to work on."""
    repository = Repository(tree.root)
    documents, unusable = find_documents(repository)
    if first_format.is_in_use(tree):
        raise JitError(f"{first_format.PROBLEM} {first_format.ADVICE}")
    survey = Survey(tree, repository, read_adopted(tree), unusable | unshared_files(repository))
    taken_back = lines_taken_back(repository, [entry for entry in survey.adopted if entry.origin.files])
    for document in documents:
        try:
            _add(survey, document, taken_back)
        except Broken as fault:
            survey.left_alone |= dict.fromkeys(document.files, str(fault))
    if survey.documents:
        return survey
    if survey.left_alone:
        reasons = " ".join(f"{file}: {reason}" for file, reason in survey.left_alone.items())
        raise JitError(f"There is no instruction file to adopt. {reasons}")
    raise JitError(f"Git tracks no {', '.join(NAMES[:-1])} or {NAMES[-1]} in {tree.root}. Commit one first.")


def _add(survey: Survey, document: Document, taken_back: set[str]) -> None:
    """Raises Broken."""
    if document.left_alone:
        raise Broken(document.left_alone)
    pieces = cut(survey.tree.root, document.file, document.text)
    if not pieces:
        raise Broken("It is empty.")
    earlier = [entry for entry in survey.adopted if document.file in entry.origin.files]
    corrections = find_corrections(pieces, earlier)
    corrected = {piece for correction in corrections for piece in correction.pieces}
    for piece in pieces:
        is_back = all(line in taken_back for line in piece.text.split("\n") if line.strip())
        if is_back and not (piece.fixed or piece.is_heading or piece in corrected):
            piece.fixed = MOVED_BACK
    survey.documents.append(document)
    survey.pieces[document.file] = pieces
    survey.corrections[document.file] = corrections
