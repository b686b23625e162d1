#!/bin/sh
# Interesting: the invariant first fails after exactly three steps.
"${0%/*}/../../examples/reduce/tiny-checker" "$1" 2>/dev/null | grep -q 'after 3 steps'
