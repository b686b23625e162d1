#!/bin/sh
# A readers-writer lock with a planted bug. It answers each line with a line.

readers=0 writer=no waiting=no
while read -r input; do
  case $input:$writer:$readers:$waiting in
    read:no:[012]:no) echo granted && readers=$((readers + 1)) ;;
    write:no:0:*) echo granted && writer=yes waiting=no ;;
    write:no:*) echo busy && waiting=yes ;;
    unlock:yes:*) echo ok && writer=no ;;
    unlock:no:0:*) echo error ;;
    unlock:*) echo ok && readers=0 ;; # The bug: this should subtract 1.
    *) echo busy ;;
  esac
done
