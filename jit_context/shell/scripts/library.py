"""What the languages' own libraries do. A name has its module in front, and Perl's `::` is written as a dot."""

OPEN = "open"  # a path, then a mode
READ = "read"
WRITE = "write"  # a path, then the text
REMOVE = "remove"  # recursive if an option says so
REMOVE_TREE = "remove tree"
COPY = "copy"
MOVE = "move"
CHANGE_FOLDER = "change folder"
START = "start"  # a line for a shell, or a program and its arguments
EVALUATE = "evaluate"  # more code, or a function that is chosen as the code runs
PRINT = "print"
PATH = "path"  # a path object
JOIN = "join"
SAME = "same"  # its first argument, for our purposes
PAIRS = "pairs"  # an object's keys and values
KEYS = "keys"  # or a list's items
PARENT = "parent"
HOME = "home"
CURRENT_FOLDER = "current folder"
TEMPORARY = "temporary"
VARIABLE = "variable"  # of the environment
ENVIRONMENT = "environment"  # all its variables, or all of a `.env` file's
IMPORT = "import"

# A name that ends in a dot is the module of those after it.
_FUNCTIONS = {
    "python": {
        OPEN: "open io.open codecs.open gzip.open bz2.open lzma.open os.open",
        READ: "fileinput.input linecache.getline dotenv.dotenv_values pandas. read_csv read_json read_table",
        WRITE: "os.truncate",
        REMOVE: "os. remove unlink rmdir removedirs",
        REMOVE_TREE: "shutil.rmtree",
        COPY: "shutil. copy copy2 copyfile copytree",
        MOVE: "shutil.move os. rename renames replace",
        CHANGE_FOLDER: "os.chdir",
        START: "pty.spawn os. system popen execl execlp execv execvp subprocess. run call check_call check_output "
        "Popen getoutput getstatusoutput asyncio. create_subprocess_shell create_subprocess_exec",
        EVALUATE: "eval exec getattr os. spawnl spawnlp spawnv spawnvp posix_spawn posix_spawnp execve execvpe",
        PRINT: "print pprint.pprint sys.stdout.write sys.stderr.write",
        PATH: "pathlib. Path PurePath PosixPath",
        JOIN: "os.path.join",
        KEYS: "list sorted",
        SAME: "str dict repr json.dumps shlex.split shlex.quote textwrap.dedent glob.glob glob.iglob "
        "os.fspath os.path. expanduser expandvars abspath realpath normpath",
        PARENT: "os.path.dirname",
        HOME: "pathlib.Path.home",
        CURRENT_FOLDER: "os.getcwd pathlib.Path.cwd",
        TEMPORARY: "tempfile. mkdtemp gettempdir TemporaryDirectory",
        VARIABLE: "os.getenv os.environ.get",
        IMPORT: "__import__ importlib.import_module",
    },
    "node": {
        OPEN: "fs. open openSync",
        READ: "Deno.readTextFile Deno.readTextFileSync fs. readFile readFileSync createReadStream "
        "readJson readJsonSync",
        WRITE: "Bun.write Deno.writeTextFile Deno.writeTextFileSync fs. writeFile writeFileSync appendFile "
        "appendFileSync createWriteStream truncate truncateSync outputFile outputFileSync writeJson writeJsonSync",
        REMOVE: "Deno.remove Deno.removeSync fs. rm rmSync rmdir rmdirSync unlink unlinkSync",
        REMOVE_TREE: "rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync fs. remove removeSync emptyDir emptyDirSync",
        COPY: "fs. copyFile copyFileSync cp cpSync copy copySync",
        MOVE: "fs. rename renameSync move moveSync",
        CHANGE_FOLDER: "process.chdir",
        START: "execa Bun.spawn Bun.spawnSync child_process. exec execSync execFile execFileSync spawn spawnSync "
        "execa. execa execaSync execaCommand execaCommandSync",
        EVALUATE: "eval Function Deno.Command Deno.run Bun.$",
        PRINT: "process.stdout.write console. log error info warn dir table",
        PATH: "Bun.file",
        JOIN: "path. join resolve",
        PAIRS: "Object.entries",
        KEYS: "Object.keys",
        SAME: "String JSON.stringify util.promisify path.normalize",
        PARENT: "path.dirname",
        HOME: "os.homedir",
        CURRENT_FOLDER: "process.cwd",
        TEMPORARY: "os.tmpdir fs.mkdtempSync",
        ENVIRONMENT: "dotenv.config Deno.env.toObject",
        IMPORT: "require import",
    },
    "perl": {
        OPEN: "open",
        READ: "read_file read_text File.Slurp.read_file",
        WRITE: "write_file write_text truncate File.Slurp.write_file",
        REMOVE: "unlink rmdir",
        REMOVE_TREE: "rmtree remove_tree File.Path. rmtree remove_tree",
        COPY: "copy cp File.Copy.copy",
        MOVE: "rename move mv File.Copy.move",
        CHANGE_FOLDER: "chdir",
        START: "system exec readpipe",
        EVALUATE: "eval open2 open3",
        PRINT: "print say printf warn die",
        PATH: "path",
        JOIN: "File.Spec. catfile catdir",
        KEYS: "keys sort",
        SAME: "glob",
        CURRENT_FOLDER: "getcwd cwd",
    },
    "ruby": {
        OPEN: "open File. open new",
        READ: "YAML.load_file JSON.load_file CSV.read CSV.foreach File. read readlines binread foreach "
        "IO. read readlines binread foreach",
        WRITE: "IO.write FileUtils.touch File. write binwrite truncate",
        REMOVE: "File.delete File.unlink Dir.rmdir Dir.delete FileUtils. rm rm_f remove remove_file rmdir",
        REMOVE_TREE: "FileUtils. rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure",
        COPY: "FileUtils. cp cp_r copy copy_file",
        MOVE: "File.rename FileUtils. mv move",
        CHANGE_FOLDER: "Dir.chdir FileUtils.cd",
        START: "system exec spawn IO.popen Process.spawn PTY.spawn Kernel. system exec spawn "
        "Open3. capture2 capture2e capture3 popen2 popen2e popen3",
        EVALUATE: "eval instance_eval send Kernel.send",
        PRINT: "puts print p pp warn printf",
        PATH: "Pathname Pathname.new",
        JOIN: "File.join",
        SAME: "File.expand_path File.realpath Dir.glob",
        PARENT: "File.dirname",
        HOME: "Dir.home",
        CURRENT_FOLDER: "Dir.pwd Dir.getwd",
        TEMPORARY: "Dir.tmpdir Dir.mktmpdir",
        VARIABLE: "ENV.fetch",
        IMPORT: "require require_relative",
    },
}

# The methods of a path object, which is their first argument.
PATH_METHODS = {
    "open": OPEN,
    **dict.fromkeys(("read_text", "read_bytes", "read", "readlines", "slurp", "slurp_utf8", "text", "json"), READ),
    **dict.fromkeys(("write_text", "write_bytes", "write", "touch", "spew", "spew_utf8"), WRITE),
    **dict.fromkeys(("unlink", "rmdir", "delete", "remove"), REMOVE),
    **dict.fromkeys(("rmtree", "remove_tree"), REMOVE_TREE),
    **dict.fromkeys(("rename", "replace"), MOVE),
    **dict.fromkeys(("joinpath", "join", "child", "glob"), PATH),
}

# Methods whose result is, for our purposes, the object itself.
SAME_METHODS = "expanduser resolve absolute expand_path as_posix to_s toString strip trim chomp encode items to_h copy"
SAVING_METHODS = ("to_csv", "to_excel", "to_parquet", "savefig")  # their first argument is a file to write
LOOP_METHODS = ("forEach", "each", "map")
SQL_METHODS = ("execute", "executescript", "executemany", "exec_driver_sql", "query", "exec", "do", "prepare", "run")
ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "ENV", "$ENV")

# Modules that run no string, but through the functions above. Any other module might.
INERT_MODULES = {
    "python": "argparse ast asyncio base64 binascii bisect bs4 bz2 calendar codecs collections configparser contextlib "
    "copy csv dataclasses datetime decimal difflib dotenv enum fileinput fnmatch fractions functools glob gzip hashlib "
    "heapq hmac html httpx importlib inspect io itertools jinja2 json linecache logging lxml lzma markdown math "
    "matplotlib numpy openpyxl operator os pandas pathlib PIL platform pprint random re regex requests ruamel secrets "
    "shlex shutil sqlite3 stat statistics string struct subprocess sys tarfile tempfile textwrap time tokenize toml "
    "tomli tomli_w tomlkit tomllib traceback typing unicodedata urllib uuid warnings xml yaml zipfile zlib",
    "node": "assert buffer child_process crypto events fs glob http https js-yaml os path prettier process "
    "querystring readline rimraf semver stream url util yaml zlib",
    "perl": "strict warnings utf8 feature open autodie Cwd Data Digest Encode File Getopt JSON List MIME POSIX Path "
    "Scalar Text Time YAML",
    "ruby": "base64 csv date digest erb fileutils json open3 optparse pathname pp securerandom set shellwords "
    "tempfile time tmpdir uri yaml",
}


def functions_of(language: str) -> dict[str, str]:
    """Return each function's name, with what it does."""
    functions = {}
    for act, names in _FUNCTIONS[language].items():
        module = ""
        for name in names.split():
            if name.endswith("."):
                module = name
            else:
                functions[module + name] = act
    return functions
