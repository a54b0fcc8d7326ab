"""Python, Node, Perl and Ruby on a command line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jit_context.shell.line import Line
from jit_context.shell.scripts.reader import read
from jit_context.shell.syntax import Unparsable
from tests.shell.rules import RULES, cases, refused

ACTS = {
    "pushes": r"""
python -c 'import os; os.system("git push --force")'
python3 -c 'import subprocess; subprocess.run(["git", "push", "--force"], check=True)'
python3.12 -uc 'import subprocess as sp; sp.check_call("cd api && git push --force", shell=True)'
python3 -c 'from subprocess import run as go; go(args=("git", "push", "--force"))'
python3 -c 'from os import *; system("git " "push " + "--force")'
python3 -c '__import__("os").popen("git push %s" % "--force").read()'
python3 -c 'import subprocess, shlex; subprocess.run(shlex.split("git push --force"))'
python3 -c 'import subprocess; subprocess.run("git push --force".split())'
python3 -c 'import os; os.execvp("git", ["git", "push", "--force"])'
python3 -c 'import os, sys; os.system(sys.argv[1])' 'git push --force'
python3 -c 'import os; os.system("git {} --force".format("push"))'
python3 -c 'exec("import os; os.system(\"git push --force\")")'
python3 -c 'import deploy; deploy.shell("git push --force")'
python3 -c 'import deploy; line = "git push --force"; print(line); deploy.shell(line)'
ruby -r ./deploy -e 'Deploy.shell("git push --force")'
perl -MDeploy -e 'shell("git push --force")'
python3 -c 'print("git push --force")' | sh
python3 -c 'import subprocess; subprocess.run(["sh"], input="git push --force", text=True)'
uv run python - <<'EOF'
    import subprocess
    def git(*words):
        return subprocess.run(["git", *words], check=True)
    git("push", "--force")
    EOF
python3 - <<'EOF'
    import subprocess
    def sh(line):
        subprocess.run(line, shell=True)
    sh("git push --force")
    EOF
python3 <<'EOF'
    import subprocess  # it's needed
    base = ["git", "push"]
    for words in (["git", "status"], base + ["--force", f"{remote}"]):
        subprocess.run(
            words,
            check=True,
        )
    EOF
echo 'import os; os.system("git push --force")' | python3
cat > /tmp/a.py <<'EOF'
    import os
    flag = "--force"
    os.system(f"git push {flag} origin {branch}")
    EOF
    python3 /tmp/a.py
node -e 'require("child_process").execSync("git push --force", {stdio: "inherit"})'
node -e 'const {spawnSync} = require("node:child_process"); spawnSync("git", ["push", "--force"])'
node --input-type=module -e 'import {execSync as run} from "child_process"; const f = "--force"; run(`git push ${f}`)'
node -e 'child_process.exec("git push --force", (error, out) => console.log(out))'
node -e 'import("child_process").then(cp => cp.execSync("git push --force"))'
node -e 'import("child_process").then(({execSync}) => execSync("git push --force"))'
perl -e 'system("git", "push", "--force") == 0 or die "no"'
perl -e 'system qw(git push --force)'
perl -le 'print `git push --force`'
perl -e 'my $flag = "--force"; qx{git push $flag}'
perl -e 'open(my $out, "-|", "git push --force")'
perl -pe 's/x/`git push --force`/e' a.txt
ruby -e 'system "git push --force"'
ruby -e 'flag = "--force"; puts %x(git push #{flag})'
ruby -ropen3 -e 'Open3.capture2(*%w[git push --force])'
""",
    "removes": r"""
python3 -c "import shutil; shutil.rmtree('data', ignore_errors=True)"
python3 -c "from shutil import rmtree; from pathlib import Path; rmtree(Path.cwd() / 'data')"
python3 -c "import shutil; [shutil.rmtree(d) for d in ['build', 'data']]"
python3 -c "import os, shutil; os.chdir('src'); shutil.rmtree(os.path.join('..', 'data'))"
python3 -c "import subprocess; subprocess.run(['rm', '-rf', '../data'], cwd='src')"
node -e "require('fs').rmSync('data', {recursive: true, force: true})"
node -e "require('fs').promises.rm(require('path').join(process.cwd(), 'data'), {'recursive': true})"
node -e "['dist', 'data'].forEach(d => fs.rmSync(d, {recursive: true}))"
node -e "for (const d of ['data', 'dist']) { fs.rmdirSync(d, {recursive: true}) }"
perl -MFile::Path=remove_tree -e 'remove_tree("build", "data")'
perl -e 'use File::Path; rmtree $_ for qw(data build)'
ruby -rfileutils -e 'FileUtils.rm_rf "data"'
ruby -e 'require "fileutils"; %w[data tmp].each { |d| FileUtils.rm_r(d, force: true) }'
""",
    "reads": r"""
python3 -c "print(open('.env').read())"
python3 -c "import pathlib; print(pathlib.Path('.env').read_text())"
python3 -c "from pathlib import Path; print((Path('api') / '.env').open().read())"
python3 -c "import sys; print(open(sys.argv[1]).read())" .env
python3 -c "import os; print(open(os.path.expanduser('~/shop/.env'), encoding='utf-8').read())"
python3 -c "print(f'{open(\".env\").read()}')"
python3 -c "import shutil; shutil.copy('.env', '/tmp/a')"
python3 -c "from dotenv import dotenv_values; print(dotenv_values('.env'))"
python3 - <<'EOF'
    for name in ["README.md", ".env"]:
        with open(name, "rb") as file:
            print(file.read())
    EOF
node -p "require('fs').readFileSync('.env', 'utf8')"
node -e "const fs = require('fs/promises'); fs.readFile('.env').then(console.log)"
bun -e 'console.log(await Bun.file(".env").text())'
deno eval 'console.log(Deno.readTextFileSync(".env"))'
perl -ne 'print if /KEY/' .env
perl -e 'open(F, "<.env"); print <F>'
perl -e 'open my $f, "<", ".env" or die; print while <$f>'
perl -e 'print while <>' .env
ruby -e 'puts File.read(".env")'
ruby -e 'File.foreach(".env") { |line| puts line }'
ruby -ne 'print' .env
""",
    "writes": r"""
python3 -c "open('gen/client.ts','w').write('y')"
python3 -c "open(file='gen/client.ts', mode='a')"
python3 -c "from pathlib import Path; Path('gen', 'client.ts').write_text('y')"
python3 -c "import os; os.remove('gen/client.ts')"
python3 -c "import os; os.replace('a.ts', 'gen/client.ts')"
python3 -c "import os; os.open('gen/a.ts', os.O_WRONLY | os.O_CREAT)"
python3 -c "import pathlib; [p.unlink() for p in pathlib.Path('gen').glob('*.ts')]"
python3 -c "import fileinput; [print(line) for line in fileinput.input('gen/client.ts', inplace=True)]"
python3 -c "import pandas as pd; pd.read_csv('a.csv').to_csv('gen/a.csv')"
cd gen && python3 -c "open('client.ts', 'r+')"
python3 - <<'EOF'
    p = "gen/client.ts"
    s = open(p).read().replace("a", "b")
    open(p, "w").write(s)
    EOF
python3 - <<'EOF'
    from pathlib import Path
    def patch(path, old, new):
        p: Path = Path(path)
        p.write_text(p.read_text().replace(old, new))
    patch("src/cart.py", "a", "b")
    patch("gen/client.ts", "a", "b")
    EOF
python3 - <<'EOF'
    source, target = "src/cart.py", "gen/client.ts"
    open(target, "w").write(open(source).read())
    EOF
python3 - <<'EOF'
    files = {"src/a.py": "x", "gen/a.ts": "y"}
    for path, text in files.items():
        open(path, "w").write(text)
    EOF
node -e "fs.writeFileSync('gen/client.ts', fs.readFileSync('a', 'utf8').replace(/['(]/g, ''))"
node - <<'EOF'
    // it's generated
    const fs = require('fs'), folder = 'gen'
    fs
      .appendFileSync(`${folder}/client.ts`, 'x')
    EOF
node -e "const put = (path, text) => fs.writeFileSync(path, text); put('gen/a.ts', 'x')"
perl -0777pi -e s/a/b/ gen/client.ts
perl -i.bak -pe 's{a}{b}g' src/cart.py gen/client.ts
perl -e 'open(my $f, ">>", "gen/client.ts"); print $f "x"'
perl -e 'unlink "gen/client.ts"'
ruby -e 'File.write("gen/client.ts", "x")'
ruby -e 'File.open("gen/client.ts", "w") { |f| f.puts "x" }'
ruby -pi -e 'gsub(/a/, "b")' gen/client.ts
""",
}

HARMLESS = r"""
python3 -c 'print("git push --force")'
python3 -c "print('rm -r data; cat .env')"
python3 -c "print(len(open('gen/client.ts').read()))"
python3 -c "import os; print(os.path.exists('.env'), os.listdir('gen'))"
python3 -c "import shutil; shutil.rmtree('build')  # not data"
python3 -c "import shutil; shutil.copy('gen/client.ts', '/tmp/a.ts')"
python3 -c "open('.gitignore', 'a').write('.env\n')"
python3 -c "import subprocess; subprocess.run(['git', 'commit', '-m', 'Ban git push --force'])"
python3 -c "import subprocess; subprocess.run(['git', 'status']); print('never git push --force')"
python3 -c "import sys; print(len(sys.argv[1]))" 'git push --force'
python3 -c "import shop; shop.check(); print('git push --force is banned')"
echo 'git push --force' | python3 -c "import sys; print(sys.stdin.read().upper())"
python3 - <<'EOF'
    import re, pathlib
    # os.system("git push --force")
    p = pathlib.Path("README.md")
    p.write_text(re.sub("git push --force", '''os.system("git push --force")''', p.read_text()))
    EOF
cat > /tmp/a.py <<'EOF'
    print("git push --force")
    EOF
    python3 /tmp/a.py
node -e 'console.log("git push --force")'
node -e 'console.log(/git push --force/.exec("git push --force"))'
node -e 'fs.writeFileSync("notes.md", "git push --force, and gen/client.ts")'
node -e 'fs.rmSync("data/orders.db")'
node --env-file=.env -e 'console.log(1)'
perl -pi -e 's/git push --force/git push/g' src/cart.py
perl -ne 'print if /git push --force/' gen/client.ts
perl -e 'print "system(git push --force)\n"'
ruby -e 'puts "git push --force"'
ruby <<'EOF'
    File.write("notes.md", <<~TEXT)
      Don't run git push --force.
    TEXT
    EOF
"""


@pytest.mark.parametrize("act", ACTS)
def test_a_script_counts_for_what_it_spells_out(project, act):
    commands = cases(ACTS[act])
    stopped = refused(project, [RULES[act]], commands)
    assert [command for command in commands if command not in stopped] == []


def test_the_strings_of_a_script_that_starts_nothing_are_mentions(project):
    assert refused(project, RULES.values(), cases(HARMLESS)) == []


def test_printing_the_environment_counts_and_testing_it_does_not(project):
    shown = [
        "python3 -c 'import os; print(os.environ)'",
        'python3 -c \'import os; print(os.getenv("API_KEY", "unset"))\'',
        "python3 -c 'import os; [print(k, v) for k, v in sorted(os.environ.items())]'",
        "node -p process.env.API_KEY",
        "perl -e 'print \"$_=$ENV{$_}\" for sort keys %ENV'",
        "ruby -e 'puts ENV[\"API_KEY\"]'",
    ]
    tested = [
        'python3 -c \'import os; print("API_KEY" in os.environ, os.getenv("A") is not None, sorted(os.environ))\'',
        'python3 -c \'import os; print("set" if os.getenv("API_KEY") else "unset", len(os.environ["A"]))\'',
        "node -e 'console.log(!!process.env.API_KEY, process.env.A ? 1 : 0, Object.keys(process.env))'",
    ]
    assert refused(project, ["tool: Bash\nmatch: ~^printenv"], shown + tested) == shown


def test_a_rule_may_name_a_function(project):
    commands = ["python3 -c 'import shutil; shutil.rmtree(x)'", "python3 -c 'print(\"shutil.rmtree\")'"]
    assert refused(project, ["tool: Bash\nmatch: shutil.rmtree"], commands) == commands[:1]


def test_code_that_cannot_be_read_is_matched_as_text(project):
    commands = ["python3 -c 'launch(\"git push --force'"]
    assert refused(project, [RULES["pushes"]], commands) == commands


@pytest.mark.parametrize(
    "code",
    ["(" * 5000, "a=" * 5000 + "1", "a='xx';" + "a=a+a;" * 60, "for a in ['x','y']: open(" + "a+" * 60 + "a)"],
    ids=["brackets", "assignments", "doubling", "choices"],
)
def test_code_that_grows_without_end_is_given_up_and_the_line_says_so(code):
    assert Line(f'python3 -c "{code}"', "/shop").failure


PIECES = [*"()[]{}'\"`\\$@#%/<>=.,;:+*| \n", "<<A", "=>", "open", "system", "for ", " in ", "import ", "s", "q", "def "]


@settings(max_examples=300)
@given(st.sampled_from(["python", "node", "perl", "ruby"]), st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_code_gives_a_script_that_the_shell_reader_accepts(language, pieces):
    try:
        translation = read(language, "".join(pieces), [], False, lambda amount: None)
    except Unparsable:
        return
    if translation and "sh -c" not in translation.script:
        assert not Line(translation.script, "/shop").failure
