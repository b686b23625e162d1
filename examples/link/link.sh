#!/bin/bash
# A link that delivers by chance. With --duplicate, it sometimes delivers a message twice.

state=idle
while read -r input; do
  case $input:$state:$((RANDOM % 3)) in
    send:holding:*) echo busy ;;
    send:*) echo queued && state=holding ;;
    poll:idle:*) echo empty ;;
    poll:holding:0) echo pending ;;
    poll:holding:1) echo delivered && if [[ $1 == --duplicate ]]; then state=stale; else state=idle; fi ;;
    poll:*) echo delivered && state=idle ;;
  esac
done
