#!/bin/sh
# Takes the place of the Boehm worker in a build made without that library, so that its trials are
# skipped with a reason.
if [ "$1" = describe ]; then
    echo '{"protocol": 1, "runtime": "c", "build": "none", "workloads": [], "collectors": [' \
        '{"name": "boehm", "kind": "tracing", "bounded": true, "options": [],' \
        '"help": "The Boehm-Demers-Weiser conservative collector, as installed"}]}'
else
    echo '{"status": "skipped",' \
        '"reason": "Boehm is not installed (package libgc-dev; then run make again)"}'
fi
