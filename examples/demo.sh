#!/bin/sh
# A day in a few seconds: the real commands, on a clock that this script moves.
# Usage: demo.sh HEARTBEAT_PROGRAM NEW_HOME
set -eu
heartbeat=$1
export HEARTBEAT_HOME="$2" HEARTBEAT_SEED=1
today=$(date +%F)

cat > "$HEARTBEAT_HOME/heartbeat.toml" <<'TOML'
timing = { policy = "table", coefficient = 2 }  # so that the evening's roll is sure to trigger
sources = [{ type = "jsonl", path = "chat.jsonl", answer = true }]
TOML
: > "$HEARTBEAT_HOME/chat.jsonl"

tick() {
    if said=$("$heartbeat" run --now "$today $1"); then
        echo "$1  heartbeat  $said"
    elif [ $? = 1 ]; then
        echo "$1             ($said)"
    else
        exit 3
    fi
}

write() {
    echo "{\"role\": \"user\", \"content\": \"$2\", \"timestamp\": \"$today $1\"}" >> "$HEARTBEAT_HOME/chat.jsonl"
    echo "$1  you        $2"
    tick "$1"
}

tick 07:00
write 09:05 "remind me at 12:30 to print my CV"
write 09:10 "I have a job interview today at 2"
tick 12:30
tick 14:15
tick 16:05
write 16:20 "It went really well, they want to meet again!"
tick 20:15
