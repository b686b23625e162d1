#!/bin/sh
# Runs PostgreSQL in a folder, without a TCP port. Usage: serve-postgresql.sh FOLDER
set -e
PATH=$PATH:/usr/lib/postgresql/15/bin
as_user=
if [ "$(id -u)" = 0 ]; then # it refuses to run as root
  chown postgres "$1"
  as_user="setpriv --reuid postgres --regid postgres --clear-groups"
fi
cd "$1"
$as_user initdb --no-sync --auth=trust --username=tester --locale=C data >/dev/null
exec $as_user postgres -D data -k "$1" -c listen_addresses= -c fsync=off -c shared_memory_type=mmap \
  -c dynamic_shared_memory_type=mmap -c shared_buffers=1MB
