"""What a git command would destroy, in the repository as it is now."""

from jit_context import system
from jit_context.checkout import current_branch, top_of
from jit_context.hints import Iterator
from jit_context.match.facts.inquiry import Inquiry, Unknown, changed_by, folder_before_pattern, is_predictable
from jit_context.match.facts.unsaved import Unsaved
from jit_context.shell.expand import resolve
from jit_context.shell.files import checked_out
from jit_context.shell.listing import SOME
from jit_context.shell.run import Run
from jit_context.shell.wildcards import fits

_DESTROY_NOTHING = ("add", "commit", "merge", "mv", "pull", "revert", "cherry-pick", "stash", "stash push", "stash pop")
# These leave no uncommitted change or untracked file that was not there before, and so add nothing to be lost.
_ADD_NO_CHANGES = {"branch", "checkout", "clean", "pull", "remote", "switch", "tag"}
_ADD_NO_CHANGES |= {"stash", "stash push", "stash drop"}
# These leave every commit on the branches that have it.
_KEEP_COMMITS = {"add", "checkout", "clean", "fetch", "merge", "pull", "push", "restore", "switch"}
_KEEP_COMMITS |= {"stash", "stash push", "worktree remove", "worktree prune"}
_MOVE_BRANCHES = frozenset(["-B", "--force-create", "--move", "--rebase", "--delete", "--mirror"])
_OTHER_REPOSITORY = ("--git-dir", "--work-tree", "--namespace")


class GitCommand:
    def __init__(self, run: Run, inquiry: Inquiry) -> None:
        self._run = run
        self._inquiry = inquiry
        self._flags = run.roles.flags
        self._values = run.roles.last.values
        self._top = top_of(system.real(run.cwd))
        self._unsaved = Unsaved(inquiry)

    def losses(self, only_path: str = "") -> Iterator[str]:
        """`only_path` narrows the question to one of the paths that a checkout overwrites. Raises Unknown."""
        name = self._run.subcommand
        if name in _DESTROY_NOTHING or (name not in ("push", "fetch") and is_predictable(self._run)):
            return iter(())
        ways = {
            "branch": self._branch,
            "checkout": lambda: self._checkout(only_path),
            "checkout-index": lambda: self._changes([self._top], with_staged=False),
            "clean": self._clean,
            "read-tree": self._all_changes,
            "reset": self._reset,
            "restore": lambda: self._restore(only_path),
            "rm": lambda: self._remove(only_path),
            "stash clear": self._stash,
            "stash drop": self._stash,
            "switch": lambda: self._checkout(only_path),
            "update-ref": self._update_ref,
            "worktree remove": self._remove_worktree,
        }
        if name not in ways:
            raise Unknown
        self._check_repository()
        return ways[name]()

    def _check_repository(self) -> None:
        if not self._top:
            raise Unknown(f"{self._run.cwd} is in no repository that can be looked at")
        has_settings = any(setting.startswith(("core.", "submodule.")) for setting in self._values.get("-c", []))
        if has_settings or any(option in self._values for option in _OTHER_REPOSITORY):
            raise Unknown("its options may send git to other files")
        for word in self._run.words[self._run.roles.last.start :]:
            self._inquiry.check_is_spelt_out(resolve(word, self._run.cwd))

    def _checkout(self, only_path: str) -> Iterator[str]:
        reset_branches = [name for flag in ("-B", "--force-create") for name in self._values.get(flag, [])]
        if reset_branches and not only_path:
            yield from self._moved(reset_branches[-1], self._run.operands[:1])
        elif not _MOVE_BRANCHES.isdisjoint(self._flags) and not only_path:
            raise Unknown
        words = checked_out(self._run) if self._run.subcommand == "checkout" else []
        if words:
            source = self._run.operands[0] if len(words) < len(self._run.operands) else ""
            yield from self._overwritten(self._paths(words, only_path), source, with_staged=bool(source))
        elif "--force" in self._flags:
            yield from self._all_changes()

    def _restore(self, only_path: str) -> Iterator[str]:
        if "--staged" not in self._flags or "--worktree" in self._flags:
            paths = self._paths(self._run.operands, only_path)
            source = self._values.get("--source", [""])[-1]
            yield from self._overwritten(paths, source, with_staged="--staged" in self._flags)

    def _remove(self, only_path: str) -> Iterator[str]:
        if "--force" in self._flags and "--cached" not in self._flags:
            yield from self._changes(self._paths(self._run.operands, only_path), with_staged=True)

    def _reset(self) -> Iterator[str]:
        if "--hard" not in self._flags:
            return
        yield from self._all_changes()
        if self._run.operands in ([], ["HEAD"]):
            return
        self._check_commits_stay(may_switch=False)
        own_branch = f"refs/heads/{current_branch(self._top)}"
        yield from self._left_behind(self._commit("HEAD"), [own_branch], self._commit(self._run.operands[0]))

    def _all_changes(self) -> Iterator[str]:
        recurses = "--recurse-submodules" in self._flags or "submodule.recurse" in self._git("config", "--list")
        if recurses and self._unsaved.submodules(self._top):
            raise Unknown("it also overwrites the submodules")
        source = self._run.operands[0] if self._run.operands else ""
        return self._overwritten([self._top], source, with_staged=True)

    def _overwritten(self, paths: list[str], source: str, with_staged: bool) -> Iterator[str]:
        """Files from another commit also replace any untracked ones of the same names."""
        yield from self._changes(paths, with_staged)
        if not source:
            return
        replaced = [path for path in paths if not system.is_folder(path)]  # whatever a fetch may bring first
        for commit in self._commit(source):
            missing = self._git("diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=D", commit)
            replaced += [f"{self._top}/{name}" for name in missing.split("\0")[:-1]]
        for path in replaced:
            if _is_among(path, paths) and system.exists(path):
                yield from self._unsaved.untracked_in(path, self._top)

    def _changes(self, paths: list[str], with_staged: bool) -> Iterator[str]:
        yield from self._unsaved.changes(self._top, lambda path: _is_among(path, paths), with_staged)
        self._check_no_new_changes(paths)

    def _clean(self) -> Iterator[str]:
        """Git's own dry run says what would go. Without a second `-f`, it spares nested repositories."""
        short_flags = "".join(word for word in self._run.words if word.startswith("-") and word[1:2] != "-")
        forces = short_flags.count("f") + self._run.words.count("--force")
        options = [flag for flag in ("-d", "-x", "-X") if flag in self._flags] + ["--force"] * forces
        options += [f"--exclude={pattern}" for pattern in self._values.get("--exclude", [])]
        folder = system.real(self._run.cwd)
        places = [] if self._run.has_listed_files else self._run.operands
        for line in self._inquiry.git(folder, "clean", "--dry-run", *options, "--", *places).splitlines():
            name = line.removeprefix("Would remove ")
            if name.startswith('"'):  # git has quoted an odd name
                yield f"{name} (untracked)"
            elif name != line:
                yield from self._unsaved.untracked_in(system.absolute(name, folder), self._top)
        self._check_no_new_changes(self._paths(places or ["."]))

    def _branch(self) -> Iterator[str]:
        if "--delete" in self._flags:
            yield from self._deleted(_deleted_references(self._run))
        elif "--force" in self._flags:
            if not (self._run.operands and self._flags.isdisjoint(["--move", "--copy"])):
                raise Unknown
            yield from self._moved(self._run.operands[0], self._run.operands[1:])

    def _moved(self, branch: str, start: list[str]) -> Iterator[str]:
        """The branch is set to another commit: the one in `start`, or else HEAD."""
        reference = f"refs/heads/{branch}"
        if tip := self._commit(reference):
            yield from self._left_behind(tip, [reference], self._commit(start[0] if start else "HEAD"))
            self._check_commits_stay(may_switch=bool(start))

    def _update_ref(self) -> Iterator[str]:
        names = _deleted_references(self._run)
        if not names or not names[0].startswith("refs/") or names[0] == "refs/stash":
            raise Unknown
        return self._deleted(names)

    def _deleted(self, names: list[str]) -> Iterator[str]:
        references = self._unsaved.references(self._top)
        if any(name not in references and name.endswith(("}", "/-")) for name in names):
            raise Unknown("the line does not spell out which branch it is")
        yield from self._left_behind([references[name] for name in names if name in references], names, [])
        self._check_commits_stay(may_switch=True)

    def _left_behind(self, tips: list[str], leaving: list[str], new_tips: list[str]) -> Iterator[str]:
        """References that the line has deleted already, or may have pruned, keep nothing."""
        earlier = [run for run in self._inquiry.earlier(self._run) if run.tool == "git"]
        gone = {*leaving, *(name for run in earlier for name in _deleted_references(run))}
        is_pruned = any("--prune" in run.roles.flags or "-p" in run.roles.flags for run in earlier)
        kept = [
            commit
            for name, commit in self._unsaved.references(self._top).items()
            if name not in gone and not (is_pruned and name.startswith("refs/remotes/"))
        ]
        return self._unsaved.commits(self._top, tips, kept + new_tips)

    def _stash(self) -> Iterator[str]:
        stashes = self._unsaved.stashes(self._top)
        if self._run.subcommand == "stash drop":
            number = "".join(self._run.operands).removeprefix("refs/").removeprefix("stash").strip("@{}") or "0"
            if not number.isdecimal() or self._run.has_listed_files:
                raise Unknown("the line does not spell out which stash it is")
            stashes = stashes[int(number) : int(number) + 1]
        for stash in stashes:
            yield from self._unsaved.only_in_stash(self._top, stash)
        self._inquiry.check_unchanged(self._run, [self._top])

    def _remove_worktree(self) -> Iterator[str]:
        for word in self._run.operands:
            folder = system.real(self._inquiry.path_of(word, self._run))
            if self._inquiry.is_scratch(resolve(word, self._run.cwd), self._run):
                continue
            if not system.exists(f"{folder}/.git"):  # git also takes the end of a worktree's path for its name
                raise Unknown(f"there is no worktree at {word}")
            yield from self._unsaved.all_in(folder)
            self._inquiry.check_unchanged(self._run, [folder], _adds_no_changes)

    def _check_no_new_changes(self, paths: list[str]) -> None:
        folders = [folder_before_pattern(path) for path in paths]
        self._inquiry.check_unchanged(self._run, folders, _adds_no_changes)

    def _check_commits_stay(self, may_switch: bool) -> None:
        """Raise Unknown if an earlier command may make a commit, or move a branch or HEAD."""
        for earlier in self._inquiry.earlier(self._run):
            if not _keeps_commits(earlier, may_switch):
                raise changed_by(earlier)

    def _paths(self, words: list[str], only_path: str = "") -> list[str]:
        """A pathspec with magic, such as `:!docs`, stands for the whole checkout."""
        if any(word.startswith(":") for word in words) or not words:
            return [self._top]
        paths = [only_path] if only_path else [resolve(word, self._run.cwd) for word in words]
        # Git knows files by their real folders. The last name may be a link that it tracks, or one to the checkout.
        named = [f"{system.real(system.parent(path))}/{path.rpartition('/')[2]}" for path in paths]
        return named + [system.real(path) for path in paths if system.is_folder(path)]

    def _commit(self, revision: str) -> list[str]:
        """Return the one commit that it names, or none."""
        described = self._inquiry.git(self._top, "cat-file", "--batch-check", stdin=f"{revision}^{{commit}}\n").split()
        return described[:1] if described[1:2] == ["commit"] else []

    def _git(self, *arguments: str) -> str:
        return self._inquiry.git(self._top, *arguments)


def _is_among(path: str, pathspecs: list[str]) -> bool:
    """In a pathspec, a star also stands for slashes."""
    for pathspec in pathspecs:
        pattern = pathspec.replace(SOME, "*").replace("**/", "*").replace("*/*", "*")
        if system.relative(path, pathspec) is not None or fits(pattern, path) or fits(f"{pattern}/*", path):
            return True
    return False


def _deleted_references(run: Run) -> list[str]:
    flags = run.roles.flags
    if run.subcommand == "branch" and "--delete" in flags:
        prefix = "refs/remotes/" if "--remotes" in flags else "refs/heads/"
        return [prefix + name for name in run.operands]
    if run.subcommand == "tag" and "--delete" in flags:
        return [f"refs/tags/{name}" for name in run.operands]
    return run.operands[:1] if run.subcommand == "update-ref" and "-d" in flags else []


def _adds_no_changes(run: Run) -> bool:
    if run.tool != "git":
        return False
    discards = run.subcommand == "reset" and "--hard" in run.roles.flags
    restores = run.subcommand == "restore" and "--staged" not in run.roles.flags
    return discards or restores or run.subcommand in _ADD_NO_CHANGES


def _keeps_commits(run: Run, may_switch: bool) -> bool:
    if run.tool != "git":
        return is_predictable(run) or run.roles.is_checker
    name, flags = run.subcommand, run.roles.flags
    if name in ("branch", "tag", "update-ref"):
        only_adds = name != "update-ref" and flags.isdisjoint(["--force", "-f", "--move"])
        return only_adds or bool(_deleted_references(run)) or not run.operands
    moves_head = name in ("merge", "pull", "switch") or (name == "checkout" and not checked_out(run))
    is_forced = "--force" in flags and name in ("push", "fetch")
    if is_forced or not _MOVE_BRANCHES.isdisjoint(flags) or (moves_head and not may_switch):
        return False
    return name in _KEEP_COMMITS or is_predictable(run)
