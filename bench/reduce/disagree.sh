#!/bin/sh
# Interesting: depqbf finds the formula true, and the careless solver false.
depqbf "$1" >/dev/null 2>&1
[ $? = 10 ] || exit 1
"${0%/*}/../../examples/reduce/careless-solver" "$1" >/dev/null 2>&1
[ $? = 20 ]
