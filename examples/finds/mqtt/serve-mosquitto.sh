#!/bin/sh
# Usage: serve-mosquitto.sh PORT FOLDER
printf 'listener %s 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\nlog_type error\n' "$1" >"$2/mosquitto.conf"
exec /usr/sbin/mosquitto -c "$2/mosquitto.conf"
