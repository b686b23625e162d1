#!/bin/sh
# Interesting: cadical finds the formula unsatisfiable, and no clause has fewer than two literals.
awk '/^[-0-9]/ && NF < 3 { exit 1 }' "$1" || exit 1
cadical -q -n "$1" >/dev/null
[ $? = 20 ]
