// Ends the use of a library in one of several ways, while its threads exist.
// Usage: lifetime LIBRARY unload|unload-in-thread|exit|exit-while-busy|call-at-exit
#include <dirent.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <unistd.h>

#include "loading.h"

static const char* path;
static void* library;
static sem_t started;

static int count_threads(void) {
  DIR* tasks = opendir("/proc/self/task");
  REQUIRE(tasks);
  int count = 0;
  for (const struct dirent* task; (task = readdir(tasks));) count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

static void work(void) { clear_buffer(library, library); }

static void load_and_work(void) {
  library = open_library(path);
  REQUIRE(FROM(library, openaclnnSetThreadCount)(4) == ACL_SUCCESS);
  work();
  REQUIRE(count_threads() > 1);
}

// The thread ends after dlclose, with an unread message in the library's thread-local storage.
static void* use_and_unload(void* unused) {
  load_and_work();
  REQUIRE(FROM(library, aclrtFree)(NULL) == ACL_ERROR_INVALID_PARAM);
  REQUIRE(dlclose(library) == 0);
  return unused;
}

static void* work_for_ever(void* unused) {
  for (;;) {
    work();
    sem_post(&started);
  }
  return unused;
}

int main(int argc, char** argv) {
  REQUIRE(argc == 3);
  path = argv[1];
  const char* way = argv[2];
  pthread_t thread;
  if (strcmp(way, "unload") == 0) {
    for (int round = 0; round < 20; ++round) {
      use_and_unload(NULL);
      usleep(1000);  // Time for a worker to run into code that is gone.
    }
    const bool still_mapped = dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
    REQUIRE(count_threads() == (still_mapped ? 4 : 1));
  } else if (strcmp(way, "unload-in-thread") == 0) {
    REQUIRE(pthread_create(&thread, NULL, use_and_unload, NULL) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
  } else if (strcmp(way, "exit-while-busy") == 0) {
    load_and_work();
    REQUIRE(sem_init(&started, 0, 0) == 0);
    REQUIRE(pthread_create(&thread, NULL, work_for_ever, NULL) == 0);
    REQUIRE(sem_wait(&started) == 0);
  } else if (strcmp(way, "call-at-exit") == 0) {
    // Registered before the library loads, so it runs after whatever the library registers.
    REQUIRE(atexit(work) == 0);
    load_and_work();
  } else {
    REQUIRE(strcmp(way, "exit") == 0);
    load_and_work();
  }
  return EXIT_SUCCESS;
}
