# The life of one descriptor.
openat (read | write)* close
