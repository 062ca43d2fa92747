/*
 * A libFuzzer target: the launcher's side of the protocol, with the input as what the server says.
 * Every path is /dev/null or missing, and no program is started, so no input can touch the machine.
 */
#include "../../server/src/main/c/launcher/launcher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static jmp_buf ended;

static int denied(void) {
    errno = EACCES;
    return -1;
}

static int open_nothing(const char *path) {
    if (strlen(path) % 2) return open("/dev/null", O_RDWR);
    errno = ENOENT;
    return -1;
}

#define _exit(status) longjmp(ended, 1)
#define open(path, ...) open_nothing(path)
#define opendir(path) (denied(), (DIR *)NULL)
#define stat(path, facts) denied()
#define mkdir(path, mode) 0
#define rename(from, to) denied()
#define remove(path) denied()
#define signal(number, action)
#define fork() denied()
#define geteuid() 1
#define main launcher_main
#include "../../server/src/main/c/launcher/operations.c"
#include "../../server/src/main/c/launcher/main.c"
#include "../../server/src/main/c/system.c"

/* These read all that they are given, so that a list with no end is noticed. */
int run_program(char **arguments, char **environment) {
    size_t size = strlen(arguments[0]);
    for (char **next = arguments; *next; next++) size += strlen(*next);
    for (char **next = environment; *next; next++) size += strlen(*next);
    return size & 255;
}

int attach_to_job(const char *spool, bool terminal) { return (int)strlen(spool) + terminal; }

char *home_directory(void) { abort(); }

int reach_server(const char *home, bool may_start) { abort(); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int server = memfd_create("server", 0), stdout_copy = dup(1);
    if (!write_all(server, data, size) || lseek(server, 0, SEEK_SET) < 0) abort();
    finished_status = -1;
    if (setjmp(ended) == 0) converse(server);
    /* A launcher that dies leaves its descriptors to the kernel. */
    dup2(stdout_copy, 1);
    for (int fd = server; fd < server + 8; fd++) close(fd);
    return 0;
}
