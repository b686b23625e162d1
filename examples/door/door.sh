#!/bin/sh
# The door of README.md, with two bugs. The tutorial finds them.
state=shut
while read -r event; do
  case $state:$event in
    shut:pull)   state=open;   echo opens ;;
    shut:key)    state=locked; echo click ;;
    open:push)   state=locked; echo shuts ;;
    open:key)    state=locked; echo click ;;
    locked:key)  state=shut;   echo click ;;
    *)                         echo stuck ;;
  esac
done
