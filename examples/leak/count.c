/* Prints the number of lines in each file, with a thread for each. It leaks a descriptor. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { kMaxFiles = 16 };

static int count_lines(const char* path) {
  const int file = open(path, O_RDONLY);
  if (file < 0) return -1;
  char text[256];
  ssize_t size = read(file, text, sizeof text);
  if (size <= 0) return 0; /* the leak: an empty file is never closed */
  int lines = 0;
  for (; size > 0; size = read(file, text, sizeof text)) {
    for (ssize_t at = 0; at < size; ++at) lines += text[at] == '\n';
  }
  close(file);
  return lines;
}

static void* report(void* path) {
  printf("%s: %d\n", (const char*)path, count_lines(path));
  return NULL;
}

int main(int argc, char** argv) {
  pthread_t threads[kMaxFiles];
  int started = 0;
  while (started < argc - 1 && started < kMaxFiles) {
    if (pthread_create(&threads[started], NULL, report, argv[started + 1]) != 0) return 1;
    ++started;
  }
  while (started > 0) pthread_join(threads[--started], NULL);
  return 0;
}
