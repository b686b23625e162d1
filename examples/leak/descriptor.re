# The life of one descriptor, for use with --ignore-unknown.

# Pipes and copies are not judged: shells and runtimes keep theirs to the end.
(read | write | close)*

# A file or a socket is closed once, after its last use. A folder is used by
# openat, and a listening socket by accept.
| (open | openat | creat | socket | accept | accept4)
  (read | write | openat | accept | accept4)* close
