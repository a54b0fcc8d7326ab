// Passes OpenCode's events to the jit-context hook, and does what it answers. The rules are in .claude/jit-context.
// `jit init --host opencode` writes this file, and will undo any edit.
import { spawn } from "node:child_process"
import { randomUUID } from "node:crypto"

const VIA = "VIA_HERE"
const COMMAND = "COMMAND_HERE"
const MOST_SECONDS = SECONDS_HERE

// `opencode run` exits as soon as its session is idle, and has no screen for a notice.
const IS_ONE_SHOT = process.argv.includes("run")

// With a copy of this file in the project and one in the user's folder, the first to see an event answers it.
const answerers = (globalThis[Symbol.for("jit-context")] ??= new WeakMap())

// Never fails: whatever goes wrong becomes a notice.
function runHook(payload) {
  return new Promise((resolve) => {
    const giveUp = (cause) => resolve({ systemMessage: `jit-context: ${cause}, so no rule was checked. Run jit doctor.` })
    const isWindows = process.platform === "win32"
    const [program, ...words] = isWindows ? ["jit", "hook", `--via=${VIA}`] : ["/bin/sh", "-c", COMMAND]
    const child = spawn(program, words, { stdio: ["pipe", "pipe", "ignore"], detached: !isWindows })
    const timer = setTimeout(() => {
      giveUp(`the hook gave no answer in ${MOST_SECONDS} seconds`)
      child.stdout.destroy()
      try {
        process.kill(isWindows ? child.pid : -child.pid, "SIGKILL")
      } catch {} // it has just ended
    }, MOST_SECONDS * 1000)
    const chunks = []
    child.stdout.on("data", (chunk) => chunks.push(chunk))
    child.on("error", (error) => giveUp(`the hook could not be started (${error.code})`))
    child.on("close", () => {
      clearTimeout(timer)
      try {
        resolve(JSON.parse(Buffer.concat(chunks).toString() || "{}") ?? {})
      } catch {
        giveUp("the hook's answer is not JSON")
      }
    })
    child.stdin.on("error", () => {}) // a hook that does not read its input still answers
    child.stdin.end(JSON.stringify(payload))
  })
}

class Refusal extends Error {}

export const JitContext = async ({ client, directory }) => {
  const sessions = new Map()

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, {})
    return sessions.get(id)
  }

  // The session that the user started, of which this one may be a subagent.
  async function mainSession(id) {
    const session = sessionOf(id)
    try {
      session.parent ??= (await client.session.get({ path: { id } })).data.parentID ?? ""
    } catch {} // it then counts as a session of its own
    return session.parent ? mainSession(session.parent) : id
  }

  async function tellUser(message) {
    try {
      if (IS_ONE_SHOT) console.error(message)
      await client.tui.showToast({ body: { message, variant: "info" } })
    } catch {} // there is no other way to tell
  }

  async function ask(event, id, fields) {
    const main = await mainSession(id)
    const about = { host: "opencode", hook_event_name: event, cwd: directory, session_id: main }
    const subagent = main === id ? {} : { agent_id: id, agent_type: sessionOf(id).speaker?.agent }
    const reply = await runHook({ ...about, ...subagent, ...fields })
    if (reply.systemMessage) tellUser(reply.systemMessage)
    return { ...reply, ...reply.hookSpecificOutput }
  }

  async function checkReply(id, text) {
    const { parent, speaker } = sessionOf(id)
    const reply = parent ? {} : await ask("Stop", id, { last_assistant_message: text })
    if (reply.decision !== "block") return
    const body = { ...speaker, parts: [{ type: "text", text: reply.reason, synthetic: true }] }
    if (IS_ONE_SHOT) await client.session.prompt({ path: { id }, body: { ...body, noReply: true } })
    else await client.session.promptAsync({ path: { id }, body })
  }

  const handlers = {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0) return
      const session = sessionOf(sessionID)
      const isFirst = !session.speaker && !session.parent
      session.speaker = { agent: message.agent, model: message.model, variant: message.model?.variant }
      session.reply = undefined
      session.isCompacting = false
      const prompt = typed.map((part) => part.text).join("\n")
      const reply = await ask("UserPromptSubmit", sessionID, { prompt, is_first: isFirst })
      // A notice that comes with a session's first prompt is not shown, so it is repeated.
      if (isFirst && !IS_ONE_SHOT) session.unseenNotice = reply.systemMessage
      if (!reply.additionalContext) return
      const id = `prt_jit${randomUUID().replaceAll("-", "")}`
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: reply.additionalContext, synthetic: true })
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      sessionOf(sessionID).reply = undefined
      const reply = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args, tool_use_id: callID })
      if (reply.permissionDecision) throw new Refusal(reply.permissionDecisionReason)
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const isMcp = Array.isArray(result?.content)
      // An MCP tool's result is a list of parts. A part has its text in itself, or in a resource.
      const parts = isMcp ? result.content.map((part) => part.resource ?? part).filter((part) => part.text) : []
      const reply = await ask("PostToolUse", sessionID, {
        tool_name: tool,
        tool_input: args,
        tool_use_id: callID,
        tool_response: isMcp ? parts.map((part) => part.text) : result?.output,
        exit_status: result?.metadata?.exit,
        takes_output: true,
      })
      const masked = reply.updatedToolOutput
      if (masked && isMcp) parts.forEach((part, place) => (part.text = masked[place]))
      else if (masked) result.output = masked
      if (!reply.additionalContext) return
      if (isMcp) result.content.push({ type: "text", text: reply.additionalContext })
      else result.output = `${result.output ?? ""}\n\n${reply.additionalContext}`
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      Object.assign(sessionOf(sessionID), { reply: undefined, isCompacting: true })
    },

    "experimental.text.complete": async ({ sessionID, messageID }, { text }) => {
      const session = sessionOf(sessionID)
      if (session.isCompacting || session.messageWithCall === messageID) return
      if (IS_ONE_SHOT) await checkReply(sessionID, text)
      else session.reply = text
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (!id) return
      const session = sessionOf(id)
      if (type === "session.created") session.parent = properties.info.parentID ?? ""
      if (type === "session.deleted") sessions.delete(id)
      if (type === "session.error") session.reply = undefined
      if (properties.part?.type === "tool") session.messageWithCall = properties.part.messageID
      if (type === "session.compacted") {
        session.isCompacting = false
        await ask("PostCompact", id, {})
      }
      if (type === "session.idle") {
        const { reply, unseenNotice } = session
        session.reply = session.unseenNotice = undefined
        if (unseenNotice) tellUser(unseenNotice)
        if (reply !== undefined) await checkReply(id, reply)
      }
    },
  }

  // OpenCode ends a call, or the whole run, on any exception. Only a refusal may do that.
  const guarded = (handler) => async (input, output) => {
    try {
      const subject = output ?? input.event ?? input
      if ((answerers.get(subject) ?? handlers) !== handlers) return
      answerers.set(subject, handlers)
      await handler(input, output)
    } catch (error) {
      if (error instanceof Refusal) throw error
      await tellUser(`jit-context: its plugin failed, so no rule was checked (${error}). Run jit doctor.`)
    }
  }
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guarded(handler)]))
}
