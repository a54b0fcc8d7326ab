// A pane that shows which entries have reached this session. `jit watch --json` lays it out; this file only draws it.

const PANE = 'jit-context'
const POLL_MILLISECONDS = 400
const NOT_INSTALLED = 'The jit command is not installed. Install jit-context, then run jit init.'

let lines = [] // each a list of spans, as `jit watch --json` gives them
let size = null // of the pane's body; null while it is closed
let log = '' // the file that grows when an entry arrives
let drawnFor = '' // the session, size and log that `lines` show
let isAsking = false

export function register(on) {
  on('session.start', async ($, event, next) => {
    await $.command.register({
      name: 'jit',
      aliases: ['rules'],
      description: 'Show which entries have reached this session',
      immediate: true,
    })
    $.clock.every(POLL_MILLISECONDS, () => refresh($))
    return next(event)
  })

  on('command.run', { command: 'jit' }, async $ => {
    drawnFor = ''
    await $.ui.open({ id: PANE, title: 'Entries' })
    return {}
  })

  on('ui.close', { id: PANE }, ($, event, next) => {
    size = null
    return next(event)
  })

  on('ui.render', { component: 'Pane', requestId: PANE }, async ($, event) => {
    size = { width: event.props.bodyColumns, height: heightOf(event.props) }
    const { Box, Text } = await $.ui.resolve(event)
    const drawSpan = span => h(Text, { color: span.colour ?? undefined, bold: span.bold, dimColor: span.dim }, span.text)
    const drawLine = spans => h(Text, { wrap: 'truncate' }, ...spans.map(drawSpan))
    return h(Box, { flexDirection: 'column' }, ...lines.map(drawLine))
  })
}

// A pane above the prompt is as tall as what is drawn in it, so only one at the side has a height to fit.
function heightOf(props) {
  return props.placement === 'inline' ? 16 : props.scroll.bodyRows
}

// Starting jit takes a moment, so it is asked again only when its answer may have changed.
async function refresh($) {
  if (!size || isAsking) return
  isAsking = true
  try {
    const session = await $.session.id()
    const logged = log && (await $.fs.stat(log).catch(() => null))
    const wanted = JSON.stringify([session, size, logged?.size])
    if (wanted !== drawnFor) {
      lines = await askJit($, session, size)
      drawnFor = wanted
      await $.ui.invalidate('ui.render')
    }
  } finally {
    isAsking = false
  }
}

async function askJit($, session, { width, height }) {
  const options = ['--json', '--session', session, '--width', String(width), '--height', String(height)]
  const done = await $.process.run(['jit', 'watch', ...options]).catch(() => null)
  if (done?.exitCode !== 0) return inWords(done?.stderr.trim() || NOT_INSTALLED, width)
  const watched = JSON.parse(done.stdout)
  log = watched.log
  return watched.lines
}

function inWords(message, width) {
  const pieces = message.match(new RegExp(`\\S.{0,${Math.max(width - 2, 1)}}(?=\\s|$)|\\S+`, 'g'))
  return pieces.map(text => [{ text, colour: 'yellow' }])
}
