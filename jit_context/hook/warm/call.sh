# Ask this host's helper. The hook's shell reads this file, after it has set jit_python, jit_launcher and via.
# It exits once the call is answered. If it returns, the rest of the hook's command answers in the ordinary way.
# Its error messages go nowhere. channel.py is the other side, and describes the exchange.

# Containers can share a home and have the same process ids. Only Linux has them, and /proc to tell them apart.
jit_runs_beside_us() {
    [ -d /proc/self/ns ] || return 0
    [ "$jit_folder/held" -ef "$jit_folder" ] || return
    for jit_kind in pid mnt net; do
        [ "$jit_folder/process/ns/$jit_kind" -ef "/proc/self/ns/$jit_kind" ] || return
    done
}

jit_find_helper() {
    case ${XDG_STATE_HOME-} in
    /*) jit_state=$XDG_STATE_HOME ;;
    *) jit_state=$HOME/.local/state ;;
    esac
    for jit_folder in "$jit_state/jit-context/warm/$PPID"-*; do
        [ -O "$jit_folder" ] && [ ! -L "$jit_folder" ] && jit_runs_beside_us && return
    done
    return 1
}

# Opening one end of a FIFO waits for the other end. So each is opened both ways first, which never waits.
# From then on, a helper that is gone shows as the end of the input, or as a failed write.
jit_take_slot() {
    [ ! -e "$1.busy" ] && [ -O "$1.request" ] && [ -O "$1.signal" ] || return
    command exec 3<>"$1.signal" 4<"$1.signal" 3<>"$1.request" 5>>"$1.request" 3>&- || return
    set -C # so that only one call can make the file
    true >"$1.busy"
}

jit_connect() {
    jit_slot=0
    until jit_take_slot "$jit_folder/$jit_slot"; do
        jit_slot=$((jit_slot + 1))
        [ -p "$jit_folder/$jit_slot.signal" ] || return
    done
    read -r jit_attempt <&4 && kill -s CONT "${jit_attempt%.*}" # which wakes a helper that was suspended
}

jit_send_payload() {
    export JIT_STDIN_IS_SPENT=1
    jit_payload=$(LC_ALL=C command -p head -c 32000001) || return # one byte past the limit
    jit_has_payload=1
    printf 'payload=%s\0\0' "$jit_payload" >&5
}

# Where the helper can find our stdin. That is copied to 6, because `read` puts the FIFO in its place.
# In a subshell, $$ is the shell above, which may have the same stdin.
jit_locate_stdin() {
    exec 6<&0
    for jit_stdin in "/proc/$$/fd/6" "/proc/$$/fd/0"; do
        [ "$jit_stdin" -ef /proc/self/fd/6 ] && return
    done
    jit_stdin=
}

jit_ask() {
    trap '' PIPE
    jit_locate_stdin
    {
        printf 'attempt=%s\0stdin=%s\0python=%s\0launcher=%s\0via=%s\0folder=%s\0exports=' \
            "$jit_attempt" "$jit_stdin" "$jit_python" "$jit_launcher" "$via" "$PWD" && export -p && printf '\0\0'
    } >&5 || return
    while read -r jit_signal <&4; do
        case $jit_signal in
        environment) { command -p env -0 && printf '\0'; } >&5 || return ;;
        payload) jit_send_payload || return ;;
        reply) command . "$jit_folder/reply-$jit_attempt" && [ -n "$jit_reply" ] && break || return ;;
        *) break ;;
        esac
    done
    [ -n "$jit_signal" ] && printf 'done=\0\0' >&5
    [ "$jit_signal" = silent ] || [ "$jit_signal" = reply ]
}

[ "${JIT_WARM-}" != 0 ] && [ ! -t 0 ] || return
jit_attempt='' jit_reply='' jit_has_payload=''
if jit_find_helper && jit_connect && jit_ask; then
    printf '%s' "$jit_reply"
    exit 0
fi

# No helper has answered. If one began to, a new process answers again, and ignores what that attempt saved.
jit_ask_new_process() {
    JIT_STDIN_IS_SPENT='' "$jit_python" -I -S "$jit_launcher" --via="$via" --attempt="$jit_attempt"
}

exec 3>&- 4>&- 5>&- 6>&-
export JIT_WARM_HOST="$PPID"
[ -n "$jit_attempt" ] || return
if [ -n "$jit_has_payload" ]; then
    printf '%s' "$jit_payload" | jit_ask_new_process && exit 0
elif [ -z "${JIT_STDIN_IS_SPENT-}" ]; then
    jit_ask_new_process && exit 0
fi
export JIT_STDIN_IS_SPENT=1 # so that a hook which then finds stdin empty tells the user
