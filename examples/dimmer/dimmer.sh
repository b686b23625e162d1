#!/bin/sh
# A correct dimmer. It starts at the level given, from 0 to 3, or else at 0.

level=${1:-0}
while read -r input; do
  case $input:$level in
    up:3 | down:0) echo thud ;;
    up:*) echo click && level=$((level + 1)) ;;
    down:*) echo click && level=$((level - 1)) ;;
  esac
done
