# Ask this host's helper. The hook's shell reads this file, after it has set jit_python, jit_launcher and via.
# It exits once the call is answered. If it returns, the rest of the hook's command answers in the ordinary way.
# Its error messages go nowhere. channel.py is the other side, and describes the exchange.

# Opening one end of a FIFO waits for the other end. So each is opened both ways first, which never waits.
# From then on, a helper that is gone shows as the end of the input, or as a failed write.
jit_connect() {
    [ -O "$jit_folder" ] && [ ! -L "$jit_folder" ] || return
    [ -p "$jit_folder/request" ] && [ -O "$jit_folder/request" ] || return
    [ -p "$jit_folder/signal" ] && [ -O "$jit_folder/signal" ] || return
    command exec 3<>"$jit_folder/signal" 4<"$jit_folder/signal" 3>&- || return
    command exec 3<>"$jit_folder/request" 5>"$jit_folder/request" 3>&- || return
    set -C # so that only one call can make the file
    true >"$jit_folder/busy" || return
    read -r jit_helper jit_number <&4 || return
    jit_attempt=$jit_helper.$jit_number
    kill -s CONT "$jit_helper" || return # a helper that was suspended would never answer
    trap '' PIPE
    printf '%s\0' "$$" "$jit_python" "$jit_launcher" "$via" "$PWD" >&5 || return
    { export -p && printf '\0'; } >&5 || return
    jit_payload=$(LC_ALL=C command -p head -c 32000001) # one byte past the limit
}

jit_ask() {
    printf '%s\0' "$jit_payload" >&5 && read -r jit_signal <&4 || return
    if [ "$jit_signal" = environment ]; then
        { command -p env -0 && printf '\0'; } >&5 && read -r jit_signal <&4 || return
    fi
    jit_reply=
    if [ "$jit_signal" = reply ]; then
        command . "$jit_folder/reply-$jit_attempt" && [ -n "$jit_reply" ] || return
    fi
    printf '\0' >&5
    printf '%s' "$jit_reply"
    [ "$jit_signal" != declined ]
}

jit_call() {
    [ "${JIT_WARM-}" != 0 ] && [ ! -t 0 ] || return
    case ${XDG_STATE_HOME-} in
    /*) jit_folder=$XDG_STATE_HOME/jit-context/warm/$PPID ;;
    *) jit_folder=$HOME/.local/state/jit-context/warm/$PPID ;;
    esac
    if ! jit_connect; then
        exec 3>&- 4>&- 5>&-
        export JIT_WARM_HOST="$PPID"
        return
    fi
    jit_ask && exit 0
    exec 4>&- 5>&-
    printf '%s' "$jit_payload" |
        JIT_WARM_HOST=$PPID "$jit_python" -I -S "$jit_launcher" --via="$via" --attempt="$jit_attempt" && exit 0
}

jit_call
