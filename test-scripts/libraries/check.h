/* What both tests are written in. Each stops at its first failure. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 6, PATIENCE_SECONDS = 150 };

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not true: %s\n%s\n", __FILE__, __LINE__, #condition, last_cause()), exit(1)))

#define EVENTUALLY(condition) \
    for (time_t began = time(NULL); !(condition); usleep(200000)) CHECK(time(NULL) - began < PATIENCE_SECONDS && #condition)

static const char *last_cause(void);

static inline bool same(const char *one, const char *other) { return one && strcmp(one, other) == 0; }

static inline bool holds(const char *path, const char *text) {
    char contents[8192] = "";
    FILE *file = fopen(path, "r");
    if (file && fread(contents, 1, sizeof contents - 1, file) == 0) *contents = '\0';
    if (file) fclose(file);
    return strstr(contents, text);
}

static inline void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static inline void in_threads(void *(*work)(void *)) {
    pthread_t threads[THREADS];
    for (int n = 0; n < THREADS; n++) CHECK(pthread_create(&threads[n], NULL, work, NULL) == 0);
    for (int n = 0; n < THREADS; n++) pthread_join(threads[n], NULL);
}

/* Until `restore`, requests go to a home where no server can run. */
static inline char *lose_server(void) {
    char *home = strdup(getenv("QFERRY_HOME"));
    setenv("QFERRY_HOME", "/dev/null/home", 1);
    return home;
}

static inline void restore(char *home) {
    setenv("QFERRY_HOME", home, 1);
    free(home);
}
