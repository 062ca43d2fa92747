/*
 * A request is carried by the launcher, as a process of its own. So nothing that the launcher does,
 * such as exiting, printing, or starting a server, happens in the program that links a library.
 */
#include "request.h"

#include "../memory_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { IN, OUT, ERR, STREAMS, LAST_FIELDS = 3 };

extern char **environ;

static char launcher[PATH_MAX + 64];

/* Now, since the library may have been named by a relative path. It lies in lib/FAMILY of the package. */
__attribute__((constructor)) static void find_launcher(void) {
    Dl_info self;
    char path[PATH_MAX];
    if (!dladdr(launcher, &self) || !realpath(self.dli_fname, path)) return;
    for (int up = 0; up < 3 && strrchr(path, '/'); up++) *strrchr(path, '/') = '\0';
    snprintf(launcher, sizeof launcher, "%s/libexec/qferry-launcher", path);
}

void request_begin(struct request *request, const char *function) {
    request->block = NULL;
    request->fields = open_memstream(&request->block, &request->size);
    request_add(request, function);
}

void request_add(struct request *request, const char *text) {
    if (request->fields) fprintf(request->fields, "%s%c", text ? text : "", 0);
}

void request_add_number(struct request *request, long number) {
    if (request->fields) fprintf(request->fields, "%ld%c", number, 0);
}

/* Not a pipe, which a fork in another thread would hold open. Never 0, 1 or 2, which the host may have closed. */
static int new_stream(void) {
    int low = memory_file();
    if (low < 0 || low >= STREAMS) return low;
    int fd = fcntl(low, F_DUPFD_CLOEXEC, STREAMS);
    close(low);
    return fd;
}

static bool fill(int fd, const char *data, size_t size) {
    for (size_t at = 0; at < size;) {
        ssize_t done = pwrite(fd, data + at, size - at, (off_t)at);
        if (done < 0 && errno != EINTR) return false;
        if (done > 0) at += (size_t)done;
    }
    return true;
}

/* With a NUL added. */
static char *contents(int fd, size_t *size) {
    struct stat facts;
    char *block = fstat(fd, &facts) < 0 ? NULL : calloc((size_t)facts.st_size + 1, 1);
    ssize_t done = 1;
    for (*size = 0; block && done > 0; *size += done > 0 ? (size_t)done : 0)
        done = pread(fd, block + *size, (size_t)facts.st_size - *size, (off_t)*size);
    return block;
}

/* 0, or the number of the error. */
static int run_launcher(const char *library, const int *streams) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t settings;
    sigset_t signals;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    for (int fd = 0; fd < STREAMS && !error; fd++) error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    posix_spawnattr_init(&settings);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&settings, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&settings, &signals);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t child;
    if (!error) error = posix_spawn(&child, launcher, &actions, &settings, (char *[]){launcher, (char *)library, NULL}, environ);
    /* If the host reaps its children itself, or ignores them, this fails, but only once the child has ended. */
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static const struct reply NO_MEMORY = {.code = REPLY_NO_MEMORY, .message = "out of memory"};

static struct reply lost(char *cause) {
    if (!cause) return NO_MEMORY;
    for (size_t end = strlen(cause); end > 0 && cause[end - 1] == '\n'; end--) cause[end - 1] = '\0';
    return (struct reply){.code = REPLY_LOST, .message = *cause ? cause : "qferry's launcher was ended before the reply", .block = cause};
}

static struct reply read_reply(const int *streams) {
    size_t size, count = 0;
    struct reply reply = {.block = contents(streams[OUT], &size)};
    for (size_t at = 0; reply.block && at < size; at++) count += reply.block[at] == '\0';
    reply.results = reply.block ? calloc(count + 1, sizeof *reply.results) : NULL;
    if (!reply.results) {
        reply_free(&reply);
        return NO_MEMORY;
    }
    for (size_t n = 0, at = 0; n < count; at += strlen(reply.results[n++]) + 1) reply.results[n] = reply.block + at;
    if (count < LAST_FIELDS || strtoul(reply.results[count - 1], NULL, 10) != count - LAST_FIELDS) {
        reply_free(&reply);
        return lost(contents(streams[ERR], &size));
    }
    reply.count = count - LAST_FIELDS;
    reply.message = reply.results[reply.count];
    reply.code = atoi(reply.results[reply.count + 1]);
    return reply;
}

struct reply request_send(struct request *request, const char *library) {
    if (!request->fields || fflush(request->fields) != 0 || ferror(request->fields)) {
        request_drop(request);
        return NO_MEMORY;
    }
    int streams[STREAMS], error = 0;
    for (int fd = 0; fd < STREAMS; fd++)
        if ((streams[fd] = new_stream()) < 0) error = errno;
    if (!error) error = fill(streams[IN], request->block, request->size) ? run_launcher(library, streams) : errno;
    char *cause;
    errno = error;
    struct reply reply = !error ? read_reply(streams) : lost(asprintf(&cause, "cannot run %s: %m", launcher) < 0 ? NULL : cause);
    for (int fd = 0; fd < STREAMS; fd++)
        if (streams[fd] >= 0) close(streams[fd]);
    request_drop(request);
    return reply;
}

void request_drop(struct request *request) {
    if (request->fields) fclose(request->fields);
    free(request->block);
}

void reply_free(struct reply *reply) {
    free(reply->results);
    free(reply->block);
}
