#!/bin/sh
# Makes a certificate for 127.0.0.1 and its key in a folder, and then runs a server.
# Usage: certify.sh FOLDER COMMAND...
set -e
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost \
  -addext subjectAltName=IP:127.0.0.1 -keyout "$1/key.pem" -out "$1/cert.pem" 2>/dev/null
shift
exec "$@"
