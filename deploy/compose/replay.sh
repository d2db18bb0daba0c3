#!/bin/sh
# Replays a sample on a schedule, into ./latest, and keeps the run before it in ./previous.
# The arguments go to `trseceval replay`.
set -u

if [ -z "${TRSECEVAL_UPSTREAM:-}" ]; then
    export TRSECEVAL_REPLAY_MODEL=simulated-practice-bot
elif [ -z "${TRSECEVAL_REPLAY_MODEL:-}" ]; then
    echo "Nothing is replayed: set TRSECEVAL_REPLAY_MODEL in deploy/.env." >&2
    exit 0
fi

while :; do
    if [ -d latest ]; then
        rm -rf previous && mv latest previous
    fi
    # A failed run waits its turn too: trying again at once would spend the budget again.
    trseceval replay --out latest "$@" || echo "Replay ended with status $?." >&2
    # With a mistyped interval, a restart would also replay at once.
    sleep "${REPLAY_EVERY_SECONDS:-86400}" || exit 0
done
