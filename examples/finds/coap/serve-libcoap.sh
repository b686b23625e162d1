#!/bin/sh
exec coap-server-notls -A 127.0.0.1 -p "$1" -d 100000
