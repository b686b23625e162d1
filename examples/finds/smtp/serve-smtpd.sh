#!/bin/sh
# Python 3.11's own server. Its DebuggingServer prints the mail, and delivers nothing.
exec /usr/bin/python3 -W ignore -m smtpd --nosetuid --class DebuggingServer --size 1000000 "127.0.0.1:$1" >/dev/null
