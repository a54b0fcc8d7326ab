// Loads the plugins named as arguments, gives them the calls on stdin as OpenCode would, and prints what they did.
import { readFileSync } from "node:fs"

const requests = []
const record = (name) => async (request) => void requests.push({ name, ...request.body })
const client = {
  tui: { showToast: record("toast") },
  session: { get: async () => ({ data: {} }), prompt: record("prompt"), promptAsync: record("promptAsync") },
}

const plugins = []
for (const path of process.argv.slice(2).filter((word) => word !== "run")) {
  const { JitContext } = await import(`data:text/javascript;base64,${readFileSync(path).toString("base64")}`)
  plugins.push(await JitContext({ client, directory: process.cwd() }))
}

const outputs = []
for (const [name, input, output] of JSON.parse(readFileSync(0))) {
  try {
    for (const plugin of plugins) await plugin[name](input, output)
    outputs.push(output)
  } catch (error) {
    outputs.push({ thrown: error.message })
  }
}
console.log(JSON.stringify({ outputs, requests }))
