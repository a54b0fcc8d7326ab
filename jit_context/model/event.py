"""What happened, in terms that no host owns."""

from __future__ import annotations

from jit_context.model.call import ToolCall

# The kinds of event.
START = "start"  # of a session or a subagent, or afresh after compaction
PROMPT = "prompt"
TOOL = "tool"  # a call that is about to run
RESULT = "result"  # a call that has run
DENIED = "denied"  # a call that the host itself stopped
REPLY = "reply"  # the agent's final reply
MESSAGE = "message"  # what the agent has said, which may turn out to be its final reply
UNKNOWN = "unknown"  # it holds a call, under a name that the adapter does not know

# A hook that was registered by hand may do only a part of the work.
PARTS = ("prompt", "path", "tool")


class Abilities:
    """What a host can do with a verdict. Each adapter says where its host differs from these."""

    can_ask = True  # the user, whether a call may run
    can_tell_user = True  # beside a call that it lets run
    context_bytes = 10_000  # the most added context that it passes on whole
    takes_context_before_call = True
    starts_after_compaction = True  # it sends a START event then, which takes context
    keeps_context_on_resume = True  # if not, it keeps only what came with prompts
    names_subagents = True  # in the events of their calls
    names_agent_kinds = True  # in those events too
    gives_reply = True  # its text, in the REPLY event
    marks_second_reply = True  # one that follows a send-back
    can_mask = True  # it lets a hook replace a call's output
    can_mask_failures = True  # also that of a command that has failed

    @property
    def has_gaps(self) -> bool:
        """It lacks something that the session has to make up for."""
        return not (
            self.can_tell_user
            and self.takes_context_before_call
            and self.starts_after_compaction
            and self.keeps_context_on_resume
            and self.names_subagents
            and self.gives_reply
            and self.marks_second_reply
        )


class Host:
    """What can be asked of the host that sent an event. These are the answers of a host that cannot tell."""

    init_command = "jit init"  # what registers the hooks with it

    def hears_results(self, event: Event, root: str) -> bool:
        """Whether the hook is registered for the event after a call, in the project at `root`."""
        return True

    def find_compaction(self, event: Event, bookmark: int) -> tuple[bool, int]:
        """Whether the transcript shows a compaction after the bookmark, and the bookmark for the next time."""
        return False, bookmark

    def read_reply(self, event: Event) -> str | None:
        """The agent's final reply, from the transcript. None if it cannot be had."""
        return None

    def shares_reply(self, event: Event, earlier_id: str) -> bool | None:
        """Whether the model made this call in the same reply as the earlier call. None if that is not known."""
        return None

    def read_task(self, event: Event) -> str:
        """The task of the subagent that the event is from. It is empty while it cannot be read."""
        return ""

    def read_task_name(self, event: Event) -> str:
        """The `task_name` of the subagent that starts with this event, if it has one."""
        return ""


class Event:
    name = ""  # the host's own name for it
    host = ""  # the host's name, as `--host` and the log spell it
    sender = Host()
    abilities = Abilities()
    parts: tuple[str, ...] = PARTS

    session = ""
    agent = ""  # a subagent's id, or "" for the main agent
    agent_kind = ""  # the subagent's kind, such as `Explore`, if the host says
    turn = ""  # the host's id for the work that one prompt started
    transcript = ""
    cwd = ""
    home = "/"
    starting_folder = ""  # where the session started, if the host says
    plugin_folder = ""  # where our plugin is, if the event came through it

    text = ""  # the prompt, the reply, the call's output, or the host's reason for stopping it
    starts_session = False
    resumes = False  # the session that starts is an earlier one
    forgets = False  # the agent has just lost what it was given
    was_sent_back = False  # this reply follows one that was sent back
    auto_mode = False  # the host's own classifier is gating calls

    takes_context = True  # the host passes on what is added to this event
    lacks_start = False  # the agent has had no START event that took context since it began, or last forgot

    # For hosts where a subagent's task reaches no hook as a prompt.
    task = ""  # of the subagent that this call starts
    task_input: dict[str, object] | None = None  # the call's input as the host gave it, for the adapter to hand back
    task_name = ""  # if the host cannot change a task, but lets a subagent's start be traced to its call by a name

    call: ToolCall | None = None
    call_id = ""
    identity = ""  # what two announcements of one call share, if the host makes them with different payloads
    files_come_again = False  # the host will report the files of this command once more, as an edit
    failed = False  # the call did not surely succeed
    output: object = None  # the call's result as the host gave it, for the adapter to hand back with masks
    can_mask = False  # the host lets the reply to this event replace the call's output

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def copy(self) -> Event:
        """An event that can be changed without changing this one. The two share their call."""
        other = Event(self.kind)
        other.__dict__.update(self.__dict__)
        return other
