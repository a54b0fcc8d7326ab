"""Each real host, behind the same few methods, so that one scenario runs on all of them.

`shell`, `read`, `write`, `edit` and `query` give the step by which a model makes that call, and `delegate` gives the
steps that run a subagent of `subagent_kind` to its end.
`resume` holds the options that go on with the last session.
"""

import json
import os

from tests.project import REPOSITORY
from tests.real_hosts.rig import MODEL_URL, Host

# Copilot CLI unpacks itself, which takes seconds. So the tests of one worker share the result.
COPILOT_CACHE = REPOSITORY / ".hosts/copilot-cache" / os.getenv("PYTEST_XDIST_WORKER", "")


def call(tool, **given):
    return {"tool": tool, "input": given}


class Claude(Host):
    name = "claude"
    subagent_kind = "general-purpose"
    resume = ("--continue",)
    permission_mode = "acceptEdits"

    def set_up(self):
        self.env |= {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": MODEL_URL,
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CLAUDE_CODE_TMPDIR": str(self.home / "tmp"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def command(self, prompt, options):
        allowed = [] if self.permission_mode == "auto" else ["--allowedTools", "Bash,mcp__shopdb"]
        return ["claude", "-p", prompt, "--permission-mode", self.permission_mode, *allowed, *options]

    def add_mcp_server(self, command):
        self.merge_json(
            ".claude/.claude.json", {"mcpServers": {"shopdb": {"command": command[0], "args": command[1:]}}}
        )

    def compact(self):
        self.ask("/compact", [], *self.resume)

    def shell(self, command):
        return call("Bash", command=command)

    def read(self, path):
        return call("Read", file_path=self.project.root / path)

    def write(self, path, text):
        return call("Write", file_path=self.project.root / path, content=text)

    def edit(self, path, old, new):
        return call("Edit", file_path=self.project.root / path, old_string=old, new_string=new)

    def query(self, sql):
        return call("mcp__shopdb__run_query", sql=sql)

    def delegate(self, task):
        return [call("Agent", description="Look", prompt=task, subagent_type="general-purpose")]


class Codex(Host):
    name = "codex"
    subagent_kind = "default"
    resume = ("resume", "--last")
    trusts_hooks = True

    def set_up(self):
        self.env |= {"MOCK_KEY": "dummy", "CODEX_HOME": str(self.home / ".codex")}
        (self.home / ".codex").mkdir()
        self.configure(f"""
            model = "gpt-5.5"
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            [model_providers.mock]
            name = "mock"
            base_url = "{MODEL_URL}/v1"
            env_key = "MOCK_KEY"
            wire_api = "responses"
            [projects.{json.dumps(str(self.project.root))}]
            trust_level = "trusted"
        """)

    def configure(self, toml):
        with (self.home / ".codex/config.toml").open("a") as config:
            print(toml, file=config)

    def command(self, prompt, options):
        trust = ["--dangerously-bypass-hook-trust"] if self.trusts_hooks else []
        return ["codex", "exec", *trust, "--sandbox", "danger-full-access", *options, prompt]

    def add_mcp_server(self, command):
        self.configure(f"""
            [mcp_servers.shopdb]
            command = {json.dumps(command[0])}
            args = {json.dumps(command[1:])}
            required = true
            default_tools_approval_mode = "approve"
        """)

    def compact(self):
        self.ask("go on", [self.shell("true") | {"tokens": 900_000}], *self.resume)

    def shell(self, command):
        return call("exec_command", cmd=command)

    def read(self, path):
        return self.shell(f"cat {path}")

    def patch(self, *lines):
        return {"tool": "apply_patch", "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])}

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}", f"+{text}")

    def edit(self, path, old, new):
        return self.patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def query(self, sql):
        return call("run_query", sql=sql) | {"namespace": "mcp__shopdb"}

    def delegate(self, task):
        spawn = call("spawn_agent", message=task) | {"namespace": "multi_agent_v1"}
        return [spawn, self.shell("timeout 60 sh -c 'until [ -e finished ]; do sleep 0.1; done'; sleep 1")]


class Gemini(Host):
    name = "gemini"
    subagent_kind = "generalist"
    resume = ("--resume", "latest")

    def set_up(self):
        self.env |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": MODEL_URL, "GEMINI_MODEL": "gemini-2.5-pro"}
        self.env["GEMINI_CLI_NO_RELAUNCH"] = "true"  # or it starts twice, to get more memory
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.merge_json(".gemini/settings.json", settings)
        self.merge_json(".gemini/trustedFolders.json", {str(self.project.root): "TRUST_FOLDER"})

    def command(self, prompt, options):
        return ["gemini", "--approval-mode", "yolo", *options, "-p", prompt]

    def add_mcp_server(self, command):
        self.merge_json(
            ".gemini/settings.json", {"mcpServers": {"shopdb": {"command": command[0], "args": command[1:]}}}
        )

    def compact(self):
        steps = [self.shell("seq 3000"), self.shell("seq 3000"), self.shell("true") | {"tokens": 900_000}]
        self.ask("go on", steps, *self.resume)

    def shell(self, command):
        return call("run_shell_command", command=command)

    def read(self, path):
        return call("read_file", file_path=path)

    def write(self, path, text):
        return call("write_file", file_path=path, content=text)

    def edit(self, path, old, new):
        return call("replace", file_path=path, instruction="Change it", old_string=old, new_string=new)

    def query(self, sql):
        return call("mcp_shopdb_run_query", sql=sql)

    def delegate(self, task):
        return [call("invoke_agent", agent_name="generalist", prompt=task)]


class Copilot(Host):
    name = "copilot"
    subagent_kind = "general-purpose"
    resume = ("--continue",)

    def set_up(self):
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "mock",
            "COPILOT_CACHE_HOME": str(COPILOT_CACHE),
        }
        self.merge_json(".copilot/config.json", {"trustedFolders": [self.project.root]})

    def command(self, prompt, options):
        return ["copilot", "--allow-all-tools", *options, "-p", prompt]

    def add_mcp_server(self, command):
        server = {"type": "local", "command": command[0], "args": command[1:], "tools": ["*"]}
        self.merge_json(".copilot/mcp-config.json", {"mcpServers": {"shopdb": server}})

    def compact(self):
        self.ask("/compact", [], *self.resume)

    def shell(self, command):
        return call("bash", command=command, description="Run it")

    def read(self, path):
        return call("view", path=self.project.root / path)

    def write(self, path, text):
        return call("create", path=self.project.root / path, file_text=text)

    def edit(self, path, old, new):
        return call("edit", path=self.project.root / path, old_str=old, new_str=new)

    def query(self, sql):
        return call("shopdb-run_query", sql=sql)

    def delegate(self, task):
        return [call("task", name="look", agent_type="general-purpose", description="Look", prompt=task)]


class OpenCode(Host):
    name = "opencode"
    subagent_kind = "general"
    resume = ("--continue",)

    def set_up(self):
        self.env |= {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        }
        size = {"limit": {"context": 200_000, "output": 8000}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "dummy"},
            "models": {"mock": size, "gpt-5.5": size},
        }
        settings = {"model": "mock/mock", "autoupdate": False, "share": "disabled", "enabled_providers": ["mock"]}
        self.merge_json(".config/opencode/opencode.json", settings | {"provider": {"mock": provider}})

    def command(self, prompt, options):
        return ["opencode", "run", *options, prompt]

    def add_mcp_server(self, command):
        self.merge_json(".config/opencode/opencode.json", {"mcp": {"shopdb": {"type": "local", "command": command}}})

    def compact(self):
        self.ask("go on", [self.shell("true") | {"tokens": 199_000}], *self.resume)

    def shell(self, command):
        return call("bash", command=command)

    def read(self, path):
        return call("read", filePath=path)

    def write(self, path, text):
        return call("write", filePath=path, content=text)

    def edit(self, path, old, new):
        return call("edit", filePath=path, oldString=old, newString=new)

    def query(self, sql):
        return call("shopdb_run_query", sql=sql)

    def delegate(self, task):
        return [call("task", subagent_type="general", description="Look", prompt=task)]
