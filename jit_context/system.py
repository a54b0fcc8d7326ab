"""What the hook needs of the operating system, beyond `os`: paths, careful opens and writes, and our own places.

Paths are absolute strings, with forward slashes on every system.
"""

import marshal
import os
import stat
import sys
from _blake2 import blake2b  # which `hashlib` offers too, after loading OpenSSL

from jit_context.hints import Any, Callable

WINDOWS = sys.platform == "win32"
IGNORES_CASE = sys.platform in ("win32", "darwin")  # in file names, as their disks do unless set up otherwise
_OPEN = getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)  # never wait on a pipe posing as a file
_NO_LINK = getattr(os, "O_NOFOLLOW", 0)
# Linux caches a file in blocks as large as its writes, and a process that maps one byte of a block holds all of it.
_BYTES_IN_A_WRITE = 1 << 16


def getenv(name: str) -> str:
    return os.environ.get(name, "")


def home(getenv: Callable[[str], str] = getenv) -> str:
    return absolute(getenv("HOME") or getenv("USERPROFILE") or "/")


def user_folder(variable: str, default: str) -> str:
    """Our folder under one of the XDG base folders."""
    base = getenv(variable)
    if not is_absolute(base):
        base = f"{home()}/{default}"
    return absolute(f"{base}/jit-context")


def state_folder() -> str:
    return user_folder("XDG_STATE_HOME", ".local/state")


def is_absolute(path: str) -> bool:
    return path[:1] in ("/", "\\") or path[1:3] in (":/", ":\\")


def absolute(path: str, cwd: str = "") -> str:
    """Join `path` to `cwd` and fold `.` and `..`, without asking the disk."""
    if WINDOWS:
        return windows_absolute(path, cwd or os.getcwd())
    if not is_absolute(path):
        path = f"{cwd or os.getcwd()}/{path}"
    if "/." not in path and "//" not in path and "\\" not in path and path[-1] != "/":
        return path
    drive, _, rest = path.replace("\\", "/").partition("/")
    return _folded(drive, rest)


def windows_absolute(path: str, cwd: str) -> str:
    """One spelling for each place: `C:/shop`, or `//server/share/shop`."""
    drive, rest = windows_drive(path)
    if not drive:
        drive, folder = windows_drive(cwd)
        if not is_absolute(path):
            rest = f"{folder}/{rest}"
        elif rest.startswith(("/dev/", "/tmp/")):
            drive = ""  # Git Bash has these on no drive
    return _folded(drive, rest)


def windows_drive(path: str) -> tuple[str, str]:
    """A path's drive or share, if it names one, and the rest. Git Bash and Cygwin write a drive as a folder."""
    path = path.replace("\\", "/")
    if path.startswith(("//?/", "//./")):  # the long forms
        path = f"//{path[8:]}" if path[4:8].upper() == "UNC/" else path[4:]
    if path.startswith("//"):
        names = path[2:].split("/")
        return "//" + "/".join(names[:2]), "/".join(names[2:])
    if path[:1].isalpha() and path[1:3] in (":", ":/"):
        return path[:2].upper(), path[2:]
    letter, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    if path.startswith("/") and letter[:1].isalpha() and letter[1:] in ("", ":"):
        return f"{letter[0].upper()}:", rest
    return "", path


def _folded(drive: str, rest: str) -> str:
    kept: list[str] = []
    for name in rest.split("/"):
        if name == "..":
            del kept[-1:]
        elif name not in ("", "."):
            kept.append(name)
    return f"{drive}/{'/'.join(kept)}"


def real(path: str, start: str = "", links: int = 40) -> str:
    """`path` with every symlink resolved. It need not exist. `start` is a resolved folder to take it from."""
    if sys.platform == "win32":
        return absolute(os.path.realpath(absolute(path, start)))
    done = start.rstrip("/")
    names = path.split("/")
    for place, name in enumerate(names):
        if name == "..":
            done = done.rpartition("/")[0]
        elif name not in ("", "."):
            try:
                target = os.readlink(f"{done}/{name}")
            except (OSError, ValueError):
                done += "/" + name
                continue
            onward = "/".join([target if target[0] == "/" else f"{done}/{target}", *names[place + 1 :]])
            return real(onward, links=links - 1) if links else absolute(path, start)
    return done or "/"


def parent(path: str) -> str:
    """The folder above, or "" at the top."""
    above = path.rpartition("/")[0]
    is_only_a_server = above.startswith("//") and "/" not in above[2:]
    return "" if is_only_a_server else above


def relative(path: str, folder: str) -> str | None:
    """`path` as seen from `folder`, or None if it is not inside."""
    prefix = folder.rstrip("/") + "/"
    head = (path + "/")[: len(prefix)]
    inside = head.lower() == prefix.lower() if IGNORES_CASE else head == prefix
    return path[len(prefix) :] if inside else None


def exists(path: str, follow_symlinks: bool = True) -> bool:
    """Several times quicker than `os.path.exists` for a path that is not there."""
    if WINDOWS and not follow_symlinks:
        return os.path.lexists(path)
    try:
        return os.access(path, os.F_OK, follow_symlinks=follow_symlinks)
    except ValueError:
        return False


is_folder = os.path.isdir


def signature(path: str | int) -> str:
    """Changes whenever the file does. The inode and change time cannot be set, so no checkout can forge it."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return signature_of(status, WINDOWS)


def signature_of(status: os.stat_result, on_windows: bool) -> str:
    """Windows gives one `st_ctime` for a path and another for its open file, so there it is left out."""
    changed = 0 if on_windows else status.st_ctime_ns
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {changed}"


def open_file(path: str, flags: int = os.O_RDONLY) -> int:
    """Open a regular file that is not a symlink. A new one is private to the user."""
    descriptor = os.open(path, flags | _OPEN | _NO_LINK, 0o600)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "Not a regular file", path)
    return descriptor


def create_file(path: str, flags: int) -> int:
    """`open_file` for writing, making the file and its folders if need be."""
    try:
        return open_file(path, flags | os.O_CREAT)
    except FileNotFoundError:
        make_folder(parent(path))
        return open_file(path, flags | os.O_CREAT)


def read(path: str, limit: int = 1 << 26) -> bytes:
    descriptor = open_file(path)
    try:
        return os.read(descriptor, min(limit, os.fstat(descriptor).st_size))
    finally:
        os.close(descriptor)


def read_text(path: str, limit: int = 1 << 26) -> str:
    """The file's text, or "" if there is none to be had."""
    try:
        return read(path, limit).decode(errors="replace")
    except (OSError, ValueError):
        return ""


def make_folder(path: str) -> None:
    """Each folder that this makes is private. With `os.makedirs`, only the last would be."""
    if not exists(parent(path) or "/"):
        make_folder(parent(path))
    try:
        os.mkdir(path, 0o700)
    except FileExistsError:
        pass


def replace(path: str, data: bytes, scratch: str = "") -> None:
    """Write a whole file so that a reader sees the old bytes or the new."""
    scratch = scratch or f"{path}.{os.getpid()}.tmp"
    descriptor = create_file(scratch, os.O_WRONLY | os.O_TRUNC)
    try:
        with open(descriptor, "wb") as file:
            for start in range(0, len(data), _BYTES_IN_A_WRITE):
                file.write(data[start : start + _BYTES_IN_A_WRITE])
        os.replace(scratch, path)
    except OSError:
        os.unlink(scratch)
        raise


def lock(descriptor: int, wait: bool = True) -> None:
    """Hold the file until it is closed or this process ends. Raises OSError if it is held and `wait` is false."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
    else:
        os.lockf(descriptor, os.F_LOCK if wait else os.F_TLOCK, 0)


def cached(name: str, key: str, make: Callable[[], Any]) -> Any:
    """`make()`, kept in the user's state folder for as long as `key` stays the same."""
    path = f"{state_folder()}/cache/{name}"
    try:
        known, value = marshal.loads(read(path))
        if known == key:
            return value
    except (OSError, ValueError, EOFError, TypeError):
        pass
    value = make()
    try:
        replace(path, marshal.dumps((key, value)))
    except OSError:
        pass
    return value


def digest(data: bytes | str) -> str:
    """A short fingerprint, to notice change. It is not cryptographic."""
    if isinstance(data, str):
        data = data.encode(errors="surrogatepass")
    return f"{int.from_bytes(data) % 0xC96C5795D7870F33:x}"


def fingerprint(data: bytes | str) -> str:
    """As `digest`, for text that may hold a secret: nothing of the text can be worked out from it."""
    if isinstance(data, str):
        data = data.encode(errors="surrogatepass")
    return blake2b(data, digest_size=12).hexdigest()


def load_libraries() -> None:
    """Make installed packages importable. The hook starts without `site`, which alone can cost more than it does."""
    if sys.flags.no_site and "site" not in sys.modules:
        import site

        site.main()


class _JsonSettings:
    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def from_json(text: str) -> Any:
    """Raises ValueError. The scanner under `json` is built in, but private, so `json` itself has the last word."""
    text = text.lstrip("\ufeff \t\r\n")
    if not text:
        raise ValueError("not JSON")
    try:
        import _json

        return _json.make_scanner(_JsonSettings)(text, 0)[0]  # type: ignore[arg-type]
    except Exception:
        import json

    try:
        return json.JSONDecoder(strict=False).raw_decode(text)[0]
    except RecursionError as error:
        raise ValueError("not JSON") from error


def to_json(value: object) -> str:
    try:
        import _json

        encode = _json.make_encoder(None, str, _json.encode_basestring_ascii, None, ":", ",", False, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value, separators=(",", ":"), default=str)


def printable(text: str) -> str:
    """One line that a terminal or a log shows as it is: control characters are spelt out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


PACKAGE = parent(absolute(__file__))
LAUNCHER = f"{PACKAGE}/hook/launch.py"


def release_signature() -> str:
    """Changes when the program is installed anew. An installer writes every file, so one of them tells."""
    return _size_and_time(f"{PACKAGE}/version.py")


def fingerprint_program() -> str:
    """Changes with the program on disk: with its release, and in a checkout with any edit."""
    is_checkout = exists(f"{parent(PACKAGE)}/pyproject.toml")
    return digest(repr([PACKAGE, release_signature(), *(_sizes_and_times(PACKAGE) if is_checkout else [])]))


def _sizes_and_times(folder: str) -> list[str]:
    found = []
    for name in sorted(os.listdir(folder)):
        if "." in name:
            found.append(_size_and_time(f"{folder}/{name}"))
        elif name != "__pycache__" and is_folder(f"{folder}/{name}"):
            found += _sizes_and_times(f"{folder}/{name}")
    return found


def _size_and_time(path: str) -> str:
    """Unlike a signature, this is the same in each container that is made from one image."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


PROGRAM = fingerprint_program()  # as it was when this process started
