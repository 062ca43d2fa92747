/*
 * Every command (qsub, bjobs, sbatch...) is a link to this program. It knows no dialect: it tells
 * the server how it was called, and then does what the server asks, with the caller's own rights.
 *
 * A frame is a type byte, a four-byte big-endian size and that many bytes. The types are listed in
 * Frame.java. Under its own name:
 *
 *   qferry-launcher [--no-start] COMMAND ARGUMENT...
 *   qferry-launcher --resume POINT STDOUT_BYTES STDERR_BYTES COMMAND ARGUMENT...
 *   qferry-launcher --home | --home-to-share | --personal-home     prints that folder
 *   qferry-launcher --link-home                                    see home.c
 */
#include "launcher.h"

#include "../memory_file.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FRAME = 64 << 20, MOST_ATTEMPTS = 5, NO_SERVER = 3, TRY_AGAIN = -1 };

enum { RESUME_WORDS = 4, RESUME_POLL_MS = 100, FOR_ANOTHER_TO_RESTART_MS = 3000 };

extern char **environ;

/* Where a command that waits for a job has got to, in the server's words, and what it has printed since. */
static struct {
    char *point;
    unsigned long long printed[2];
    bool may_start;
} checkpoint;

/* `fields` are the point, and the two counts to go on from. */
static void set_checkpoint(char **fields) {
    free(checkpoint.point);
    checkpoint.point = text("%s", fields[0]);
    for (int stream = 0; stream < 2; stream++) checkpoint.printed[stream] = strtoull(fields[1 + stream], NULL, 10);
}

static bool send_all(int server, const char *data, size_t size) {
    while (size > 0) {
        ssize_t done = send(server, data, size, MSG_NOSIGNAL);
        if (done < 0 && errno == EINTR) continue;
        if (done < 0) return false;
        data += done;
        size -= (size_t)done;
    }
    return true;
}

static bool send_frame(int server, char type, const char *data, size_t size) {
    char header[5] = {type};
    uint32_t wire_size = htonl((uint32_t)size);
    memcpy(header + 1, &wire_size, 4);
    return send_all(server, header, sizeof header) && send_all(server, data, size);
}

/* The payload, with a NUL added, or NULL if the server has gone. */
static char *receive_frame(int server, char *type, size_t *size) {
    char header[5];
    uint32_t wire_size;
    if (!read_all(server, header, sizeof header)) return NULL;
    memcpy(&wire_size, header + 1, 4);
    *type = header[0];
    *size = ntohl(wire_size);
    if (*size > LARGEST_FRAME) die("the server sent a damaged message");
    char *payload = grow(NULL, *size + 1);
    payload[*size] = '\0';
    if (read_all(server, payload, *size)) return payload;
    free(payload);
    return NULL;
}

/* A command that is resumed may have outlived its package. */
static char *build_id(void) {
    static char *id;
    if (id && checkpoint.point) return id;
    char *path = text("%s/lib/build-id", package_root());
    size_t size;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    id = fd < 0 ? NULL : read_up_to(fd, 256, &size);
    if (!id) die("the qferry package is incomplete: %s: %m", path);
    close(fd);
    return id;
}

/* As the shell spells it, if that is still this directory: sites link /home to somewhere else. */
static const char *current_directory(void) {
    const char *spelled = getenv("PWD");
    struct stat there, here;
    if (spelled && *spelled == '/' && stat(spelled, &there) == 0 && stat(".", &here) == 0 &&
        there.st_dev == here.st_dev && there.st_ino == here.st_ino)
        return spelled;
    char *real = getcwd(NULL, 0);
    return real ? real : "";
}

/* For `bsub <script`. Empty for a pipe or a terminal, and for a here-document, whose file is already removed. */
static const char *stdin_file(void) {
    static char path[PATH_MAX];
    struct stat facts;
    bool is_file = fstat(0, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink > 0;
    return is_file && readlink("/proc/self/fd/0", path, sizeof path - 1) > 0 ? path : "";
}

/*
 * NUL-ended fields: build, directory, umask, terminals, argument count, arguments, variables. A
 * checkpoint takes the place of the command's name, so that no server can run the command afresh.
 */
static bool send_call(int server, int count, char **arguments) {
    char *call;
    size_t size;
    FILE *fields = open_memstream(&call, &size);
    if (!fields) die("out of memory");
    mode_t mask = umask(0);
    umask(mask);
    fprintf(fields, "%s%c%s%c%u%c", build_id(), 0, current_directory(), 0, (unsigned)mask, 0);
    fprintf(fields, "%d%d%d%s%c", isatty(0), isatty(1), isatty(2), stdin_file(), 0);
    fprintf(fields, "%d%c", count + (checkpoint.point ? RESUME_WORDS : 0), 0);
    if (checkpoint.point)
        fprintf(fields, "--resume%c%s%c%llu%c%llu%c", 0, checkpoint.point, 0, checkpoint.printed[0], 0, checkpoint.printed[1], 0);
    fprintf(fields, "%s%c", program_name, 0);
    for (int n = 1; n < count; n++) fprintf(fields, "%s%c", arguments[n], 0);
    for (char **entry = environ; *entry; entry++) fprintf(fields, "%s%c", *entry, 0);
    if (fclose(fields) != 0) die("out of memory");
    bool sent = send_frame(server, 'C', call, size);
    free(call);
    return sent;
}

static void answer_failure(int server) {
    const char *cause = strerror(errno);
    send_frame(server, 'F', cause, strlen(cause));
}

static void answer_contents(int server, int fd, const char *limit) {
    size_t size;
    char *contents = fd < 0 ? NULL : read_up_to(fd, strtoul(limit, NULL, 10), &size);
    if (contents) send_frame(server, 'D', contents, size);
    else answer_failure(server);
    free(contents);
}

/* A byte at a time, so that what follows the line is left for whoever reads next. */
static void answer_line(int server, size_t limit) {
    char *line = grow(NULL, limit + 1);
    size_t size = 0;
    while (size <= limit && read_all(0, line + size, 1) && line[size++] != '\n') continue;
    send_frame(server, 'D', line, size);
    free(line);
}

static void answer_kind(int server, const char *path) {
    struct stat facts;
    if (stat(path, &facts) < 0) answer_failure(server);
    else send_frame(server, 'D', S_ISDIR(facts.st_mode) ? "d" : "f", 1);
}

/* The work is done, so its status stands even if the server has gone meanwhile. */
static int finished_status = -1;

static void answer_status(int server, int status) {
    char digits[16];
    finished_status = status;
    send_frame(server, 'D', digits, (size_t)snprintf(digits, sizeof digits, "%d", status));
}

static size_t count_of(char **strings) {
    size_t count = 0;
    while (strings[count]) count++;
    return count;
}

/* `fields` are the argument count, the arguments and the variables. */
static int run_fields(char **fields) {
    size_t count = strtoul(fields[0], NULL, 10);
    if (count < 1 || count >= count_of(fields)) die("the server sent a damaged message");
    memmove(fields, fields + 1, count * sizeof *fields);
    fields[count] = NULL;
    return run_program(fields, fields + count + 1);
}

/* `fields` are a limit, and then as above. The answer is a byte of status, and the stdout. */
static void answer_output(int server, char **fields) {
    int caught = memory_file(), own = fcntl(1, F_DUPFD_CLOEXEC, 3);
    if (caught < 0 || own < 0 || !write_all(caught, "", 1) || dup2(caught, 1) < 0) die("cannot take a program's output: %m");
    size_t limit = strtoul(fields[0], NULL, 10), size;
    char status = (char)run_fields(fields + 1);
    char *output = dup2(own, 1) < 0 || lseek(caught, 0, SEEK_SET) < 0 ? NULL : read_up_to(caught, limit + 1, &size);
    if (!output || size < 1) die("cannot take a program's output: %m");
    output[0] = status;
    send_frame(server, 'D', output, size);
    free(output);
    close(own);
    close(caught);
}

static void answer_operation(int server, char **fields, size_t count) {
    size_t size;
    char *answer = run_operation(fields, count, &size);
    if (answer) send_frame(server, 'D', answer, size);
    else answer_failure(server);
    free(answer);
}

static void carry_out(int server, char type, char *payload, size_t size) {
    char **fields = split_strings(payload, size);
    size_t count = count_of(fields);
    if (type == 'I' && count == 1) {
        answer_contents(server, 0, fields[0]);
    } else if (type == 'R' && count == 2) {
        int fd = open(fields[1], O_RDONLY | O_CLOEXEC);
        answer_contents(server, fd, fields[0]);
        if (fd >= 0) close(fd);
    } else if (type == 'L' && count == 1) {
        answer_line(server, strtoul(fields[0], NULL, 10));
    } else if (type == 'Q' && count >= 3) {
        answer_output(server, fields);
    } else if (type == 'N' && count >= 1) {
        answer_operation(server, fields, count);
    } else if (type == 'W' && count == 4) {
        set_checkpoint(fields);
        checkpoint.may_start = *fields[3] == '1';
    } else if (type == 'K' && count == 1) {
        answer_kind(server, fields[0]);
    } else if (type == 'P' && count >= 2) {
        answer_status(server, run_fields(fields));
    } else if (type == 'T' && count == 2) {
        answer_status(server, attach_to_job(fields[0], *fields[1] == '1'));
    } else {
        die("the server sent a damaged message");
    }
    free(fields);
}

/* The exit status, or TRY_AGAIN if the server went away before it took the command up, or after a checkpoint. */
static int converse(int server) {
    bool accepted = false;
    char type, *payload;
    size_t size;
    while ((payload = receive_frame(server, &type, &size))) {
        if (type == 'A') {
            accepted = true;
        } else if (type == 'O') {
            if (!write_all(1, payload, size)) die("cannot write the output: %m");
            checkpoint.printed[0] += size;
        } else if (type == 'E') {
            write_all(2, payload, size);
            checkpoint.printed[1] += size;
        } else if (type == 'X') {
            return atoi(payload) & 255;
        } else if (type == 'Z') {
            finished_status = 0;
        } else {
            carry_out(server, type, payload, size);
        }
        free(payload);
    }
    if (finished_status >= 0) return finished_status;
    if (!accepted || checkpoint.point) return TRY_AGAIN;
    die("the server stopped before it had answered; jobs go on, and any job just sent may be among them");
}

/* For as long as it takes, as the old systems' commands did. */
static int await_next_server(const char *home) {
    for (long waited = 0;; waited += RESUME_POLL_MS) {
        nap(RESUME_POLL_MS);
        int server = connect_in(home, "socket");
        if (server >= 0) return server;
        if (access(home, F_OK) < 0 && errno == ENOENT) die("%s has been removed, so the job cannot be waited for", home);
        if (waited != FOR_ANOTHER_TO_RESTART_MS) continue;
        if (checkpoint.may_start) return reach_server(home, true);
        if (isatty(2)) dprintf(2, "%s: the server is down; waiting for it to come back\n", program_name);
    }
}

/* What never changes, such as the answer to --version, is a file of the package and needs no server. */
static bool print_fixed_answer(const char *option) {
    size_t size;
    if (*option != '-' || strchr(option, '/')) return false;
    int fd = open(text("%s/lib/answers/%s%s", package_root(), program_name, option), O_RDONLY | O_CLOEXEC);
    char *answer = fd < 0 ? NULL : read_up_to(fd, LARGEST_FRAME, &size);
    if (answer && size && !write_all(*answer == '2' ? 2 : 1, answer + 1, size - 1)) die("cannot write the output: %m");
    return answer != NULL;
}

int main(int count, char **arguments) {
    /* A socket must never get the number of a stream that the caller closed. */
    for (int fd = 0; fd <= 2; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) return 1;
    if (count < 1) return 1;

    /* No old command gives this status a meaning of its own, such as "no such job". */
    failure_status = 75;
    bool may_start = true;
    program_name = basename(arguments[0]);
    if (strcmp(program_name, "qferry-launcher") == 0) {
        program_name = "qferry";
        const char *option = count == 2 ? arguments[1] : "";
        if (strcmp(option, "--home") == 0) return puts(home_directory(false)) < 0;
        if (strcmp(option, "--home-to-share") == 0) return puts(home_directory(true)) < 0;
        if (strcmp(option, "--personal-home") == 0) return puts(personal_home()) < 0;
        if (strcmp(option, "--link-home") == 0) {
            program_name = "qferry: warning";
            link_shared_home(home_directory(true));
            return 0;
        }
        may_start = count < 2 || strcmp(arguments[1], "--no-start") != 0;
        int skipped = may_start ? 1 : 2;
        if (count > RESUME_WORDS && strcmp(arguments[1], "--resume") == 0) {
            set_checkpoint(arguments + 2);
            skipped += RESUME_WORDS;
        }
        if (count <= skipped) die("this program is run through links such as qsub; try: qferry env");
        count -= skipped;
        arguments += skipped;
        program_name = arguments[0];
    }

    if (count == 2 && print_fixed_answer(arguments[1])) return 0;

    char *home = home_directory(false);
    for (int attempt = 0; attempt < MOST_ATTEMPTS || checkpoint.point; attempt++) {
        /* A server of another build hangs up and leaves; one of this build must take its place. */
        int server = checkpoint.point ? await_next_server(home) : reach_server(home, may_start || attempt > 0);
        if (server < 0) return NO_SERVER;
        send_call(server, count, arguments);
        int status = converse(server);
        if (status != TRY_AGAIN) return status;
        close(server);
        if (!checkpoint.point) nap(50 * attempt);
    }
    die("the server keeps hanging up; see %s/server.log", home);
}
