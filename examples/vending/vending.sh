#!/bin/sh
# A vending machine with a planted bug. It answers each line with a line.

credit=0
while read -r input; do
  case $input:$credit in
    coin:2) echo "one coin" ;;
    coin:*) echo beep && credit=1 ;; # The bug: this should add 1.
    push:1) echo tea && credit=0 ;;
    push:2) echo coffee && credit=0 ;;
    refund:1) echo "one coin" && credit=0 ;;
    refund:2) echo "two coins" && credit=0 ;;
    *) echo nothing ;;
  esac
done
