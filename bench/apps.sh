#!/usr/bin/env bash
# Measures gen on the apps, and prints their table in docs/performance.md. Its arguments are those of
# speed.sh.
SUITE=apps exec "$(dirname "$0")/speed.sh" "$@"
