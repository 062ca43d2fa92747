/*
 * What the Slurm Cluster has done with the caller's rights: run one of Slurm's commands out of
 * sight, and keep job records in a home directory. LauncherCaller.java gives the fields.
 */
#include "launcher.h"

#include "../memory_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, LARGEST_OUTPUT = 1 << 29 };

static bool copy_out(int fd, size_t limit, FILE *answer) {
    size_t size;
    char *contents = read_up_to(fd, limit - 1, &size);
    if (!contents) return false;
    if (size > limit) size = limit;
    fprintf(answer, "%zu%c", size, 0);
    fwrite(contents, 1, size, answer);
    free(contents);
    return true;
}

/* A user id and a group id. The account gets neither root's terminal nor its directory. */
static bool become(char **ids) {
    return setsid() >= 0 && chdir("/") == 0 && setgroups(0, NULL) == 0 && setgid((gid_t)strtoul(ids[1], NULL, 10)) == 0 &&
           setuid((uid_t)strtoul(ids[0], NULL, 10)) == 0;
}

/* A program that has been started, and the files that are its stdin, stdout and stderr. */
struct hidden {
    pid_t child;
    int streams[3];
};

static void close_streams(const struct hidden *program) {
    for (int fd = 0; fd <= 2; fd++) close(program->streams[fd]);
}

/* An alarm outlives exec, so the program itself dies of it when its time is up. */
static pid_t fork_hidden(char **ids, char **arguments, char **environment, const int *streams, unsigned seconds) {
    signal(SIGCHLD, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    pid_t child = fork();
    if (child != 0) return child;
    for (int fd = 0; fd <= 2; fd++) dup2(streams[fd], fd);
    alarm(seconds);
    if (!ids || become(ids)) execve(arguments[0], arguments, environment);
    dprintf(2, "cannot run %s: %m\n", arguments[0]);
    _exit(CANNOT_RUN);
}

/* Seconds, stdin, the argument count, the arguments, the variables. */
static bool start(char **ids, char **fields, size_t count, struct hidden *program) {
    size_t arguments = count < 3 ? 0 : strtoul(fields[2], NULL, 10);
    if (arguments < 1 || arguments + 3 > count || program->child > 0) die("the server sent a damaged message");
    memmove(fields + 2, fields + 3, arguments * sizeof *fields);
    fields[2 + arguments] = NULL;
    int *streams = program->streams;
    for (int fd = 0; fd <= 2; fd++) streams[fd] = memory_file();
    if (streams[2] >= 0 && write_all(streams[0], fields[1], strlen(fields[1])) && lseek(streams[0], 0, SEEK_SET) == 0)
        program->child = fork_hidden(ids, fields + 2, fields + 3 + arguments, streams, (unsigned)strtoul(fields[0], NULL, 10));
    if (program->child <= 0) close_streams(program);
    return program->child > 0;
}

static bool await(struct hidden *program, FILE *answer) {
    if (program->child <= 0) die("the server sent a damaged message");
    int status = 0;
    while (waitpid(program->child, &status, 0) < 0 && errno == EINTR) continue;
    program->child = 0;
    bool done = fprintf(answer, "%d%c", shell_status(status), 0) > 0;
    for (int fd = 1; fd <= 2; fd++)
        done = done && lseek(program->streams[fd], 0, SEEK_SET) == 0 && copy_out(program->streams[fd], LARGEST_OUTPUT, answer);
    close_streams(program);
    return done;
}

/*
 * A user id and a group id, both empty for the caller's own, and then what start takes. The verb
 * "start" leaves one program running until "await".
 */
static bool on_programs(const char *verb, char **fields, size_t count, FILE *answer) {
    static struct hidden background;
    struct hidden foreground = {0};
    if (strcmp(verb, "await") == 0) return await(&background, answer);
    if (count < 2) die("the server sent a damaged message");
    char **ids = *fields[0] ? fields : NULL;
    if (strcmp(verb, "start") == 0) return start(ids, fields + 2, count - 2, &background);
    return start(ids, fields + 2, count - 2, &foreground) && await(&foreground, answer);
}

/* A directory that is missing is empty. */
static bool list(const char *path, FILE *answer) {
    DIR *directory = opendir(path);
    if (!directory) return errno == ENOENT || errno == ENOTDIR;
    struct stat facts;
    for (struct dirent *entry; (entry = readdir(directory));)
        if (fstatat(dirfd(directory), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(facts.st_mode))
            fprintf(answer, "%s%c%lld%c", entry->d_name, 0, (long long)facts.st_size, 0);
    return closedir(directory) == 0;
}

/* Threes of path, offset and limit. A file that is missing is empty, and a pipe never blocks. */
static bool read_parts(char **fields, size_t count, FILE *answer) {
    for (size_t at = 0; at + 2 < count; at += 3) {
        int fd = open(fields[at], O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0 && errno != ENOENT) return false;
        if (fd < 0) {
            fprintf(answer, "0%c", 0);
            continue;
        }
        bool done = lseek(fd, strtoll(fields[at + 1], NULL, 10), SEEK_SET) >= 0 &&
                    copy_out(fd, strtoul(fields[at + 2], NULL, 10), answer);
        close(fd);
        if (!done) return false;
    }
    return true;
}

static bool make_parents(char *path) {
    bool there = true;
    for (char *slash = path; there && (slash = strchr(slash + 1, '/')); *slash = '/') {
        struct stat facts;
        *slash = '\0';
        there = stat(path, &facts) == 0 || mkdir(path, 0700) == 0 || errno == EEXIST;
    }
    return there;
}

static bool write_file(char *path, int how, const char *contents) {
    int flags = O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC | how;
    mode_t mask = umask(077);
    int fd = open(path, flags, 0600);
    if (fd < 0 && errno == ENOENT && make_parents(path)) fd = open(path, flags, 0600);
    umask(mask);
    if (fd < 0) return false;
    struct stat before;
    bool written = fstat(fd, &before) == 0 && write_all(fd, contents, strlen(contents));
    if (!written && (errno == ENOSPC || errno == EDQUOT)) {
        /* Half a line would spoil the next one. */
        int cause = errno;
        if (ftruncate(fd, before.st_size) == 0) errno = cause;
    }
    /* Over NFS, a full disk is reported by close. */
    return close(fd) == 0 && written;
}

static bool replace(const char *path, const char *contents) {
    char *draft = text("%s.%d.new", path, (int)getpid());
    bool done = write_file(draft, O_TRUNC, contents) && rename(draft, path) == 0;
    int cause = errno;
    if (!done) unlink(draft);
    free(draft);
    errno = cause;
    return done;
}

static bool on_files(const char *verb, char **fields, size_t count, FILE *answer) {
    if (strcmp(verb, "list") == 0 && count == 1) return list(fields[0], answer);
    if (strcmp(verb, "read") == 0) return read_parts(fields, count, answer);
    if (strcmp(verb, "append") == 0 && count == 2) return write_file(fields[0], O_APPEND, fields[1]);
    if (strcmp(verb, "replace") == 0 && count == 2) return replace(fields[0], fields[1]);
    if (strcmp(verb, "remove") != 0) die("the server sent a damaged message");
    for (size_t at = 0; at < count; at++) remove(fields[at]);
    return true;
}

/* Root touches an account's files only as that account: it may have put links among them. */
static bool as_owner(const char *verb, char **fields, size_t count, FILE *answer) {
    if (count < 2) die("the server sent a damaged message");
    uid_t owner = (uid_t)strtoul(fields[0], NULL, 10);
    if (geteuid() != 0 || owner == 0) return on_files(verb, fields + 2, count - 2, answer);
    gid_t own_group = getegid(), groups[1024];
    int group_count = getgroups(1024, groups);
    if (group_count < 0 || setgroups(0, NULL) < 0 || setegid((gid_t)strtoul(fields[1], NULL, 10)) < 0 || seteuid(owner) < 0)
        die("cannot act as user %s: %m", fields[0]);
    bool done = on_files(verb, fields + 2, count - 2, answer);
    int cause = errno;
    if (seteuid(0) < 0 || setegid(own_group) < 0 || setgroups((size_t)group_count, groups) < 0) die("cannot be root again: %m");
    errno = cause;
    return done;
}

char *run_operation(char **fields, size_t count, size_t *size) {
    char *block;
    FILE *answer = open_memstream(&block, size);
    if (!answer) die("out of memory");
    const char *verb = fields[0];
    bool is_program = strcmp(verb, "run") == 0 || strcmp(verb, "start") == 0 || strcmp(verb, "await") == 0;
    bool done = (is_program ? on_programs : as_owner)(verb, fields + 1, count - 1, answer);
    int cause = errno;
    if (fclose(answer) != 0) die("out of memory");
    if (!done) free(block);
    errno = cause;
    return done ? block : NULL;
}
