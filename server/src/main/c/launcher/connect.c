/* Finds the server, and starts it if there is none. */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_PATIENCE_MS = 120000, POLL_MS = 10, LONGEST_COMPLAINT = 16384, LARGEST_LOG = 1 << 20 };

int connect_in(const char *directory, const char *name) {
    int parent = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (parent < 0) return -1;
    /* A socket's address holds about a hundred bytes; this spelling always fits. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", parent, name);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool connected = connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) == 0;
    int cause = errno;
    close(parent);
    if (!connected && connection >= 0) close(connection);
    errno = cause;
    if (!connected) return -1;

    /* The other end gets our environment and our streams, and may have us run programs. */
    uid_t owner = peer_of(connection);
    if (owner != 0 && owner != geteuid())
        die("%s/%s belongs to another account (uid %u); only your own server, or root's, is trusted",
            directory, name, owner);
    return connection;
}

static void make_home(const char *home) {
    char *path = text("%s/", home);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0755) < 0 && errno != EEXIST && access(path, F_OK) < 0)
            die("cannot make QFERRY_HOME: %s: %m", path);
        *slash = '/';
    }
    free(path);
    struct stat facts;
    if (stat(home, &facts) < 0) die("%s: %m", home);
    if (facts.st_uid != geteuid() && facts.st_uid == 0)
        die("the shared server in %s is not running, and only root can start it; try again later", home);
    if (facts.st_uid != geteuid())
        die("no server is running in %s, and only that directory's owner can start one (with: qferry start)",
            home);
}

/* On a Slurm node, a job's commands have a server of their own. See qf_choose_home in batch.sh. */
static bool is_jobs_home(const char *home) { return variable("QFERRY_JOB_FILES") && strcmp(home, variable("QFERRY_JOB_FILES")) == 0; }

/* Java does not start within a small job's limits, and a process cannot raise them. */
static bool has_memory_limit(void) {
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

/* The server outlives this command, so it gets nothing of the command's world but how to find Java and Slurm. */
static pid_t spawn_server(const char *home, int log) {
    pid_t server = fork();
    if (server < 0) die("cannot start the server: %m");
    if (server > 0) return server;

    static const char *const kept[] = {"PATH", "JAVA_HOME", "QFERRY_JAVA_OPTIONS", "QFERRY_IDLE_SECONDS",
                                       "QFERRY_DEFAULT_BACKEND", "QFERRY_SLURM_BIN", "SLURM_CONF", "SLURM_CONF_SERVER"};
    char *environment[sizeof kept / sizeof *kept + 2] = {text("QFERRY_HOME=%s", home)};
    for (size_t n = 0, used = 1; n < sizeof kept / sizeof *kept; n++)
        if (variable(kept[n])) environment[used++] = text("%s=%s", kept[n], variable(kept[n]));
    char *program = text("%s/bin/qferry", package_root());

    setsid();
    dup2(open("/dev/null", O_RDONLY), 0);
    dup2(log, 1);
    dup2(log, 2);
    shed_inheritance();
    if (chdir("/") == 0) execve(program, (char *[]){program, "serve", "--detached", is_jobs_home(home) ? "--for-job" : NULL, NULL}, environment);
    die("cannot run %s: %m", program);
}

/* A server started from inside a job would end with the job, or have its limits, so the job's supervisor starts it. */
static bool ask_supervisor(const char *home) {
    const char *spool = variable("QFERRY_SPOOL");
    if (!spool || !(is_jobs_home(home) ? has_memory_limit() : strncmp(spool, text("%s/", home), strlen(home) + 1) == 0)) return false;
    unlink(text("%s/start-failed", home));
    int wakeup = open(text("%s/doorbell", spool), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (wakeup < 0) return false;
    bool asked = write_all(wakeup, "s", 1);
    close(wakeup);
    return asked;
}

/* -1 if the server ends first. `server` is 0 if it is not our child. */
static int await_server(const char *home, pid_t server) {
    for (int waited = 0; waited < START_PATIENCE_MS; waited += POLL_MS) {
        bool ended = server > 0 && waitpid(server, NULL, WNOHANG) != 0;
        int connection = connect_in(home, "socket");
        if (connection >= 0 || ended) return connection;
        int failure = server > 0 ? -1 : open(text("%s/start-failed", home), O_RDONLY | O_CLOEXEC);
        size_t size;
        if (failure >= 0) die("the job's server could not start:\n%s", read_up_to(failure, LONGEST_COMPLAINT, &size));
        nap(POLL_MS);
    }
    die("the server did not start in %d seconds; see %s/server.log", START_PATIENCE_MS / 1000, home);
}

static int start_server(const char *home) {
    char *path = text("%s/server.log", home);
    struct stat facts;
    if (stat(path, &facts) == 0 && facts.st_size > LARGEST_LOG) rename(path, text("%s.old", path));
    int log = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0) die("cannot write %s/server.log: %m", home);
    off_t old_end = lseek(log, 0, SEEK_END);
    int connection = await_server(home, spawn_server(home, log));
    if (connection < 0) {
        char complaint[LONGEST_COMPLAINT];
        ssize_t length = pread(log, complaint, sizeof complaint, old_end);
        if (length > 0) write_all(2, complaint, (size_t)length);
        die("the server could not start");
    }
    close(log);
    return connection;
}

int reach_server(const char *home, bool may_start) {
    int connection = connect_in(home, "socket");
    if (connection < 0 && errno == EACCES) die("the server in %s is not open to you: %m", home);
    if (connection >= 0 || !may_start) return connection;

    make_home(home);
    if (ask_supervisor(home)) return await_server(home, 0);

    /* Of many commands on a cold machine, one starts the server while the others wait here. */
    int turn = open(text("%s/start.lock", home), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (turn < 0 || flock(turn, LOCK_EX) < 0) die("cannot lock %s/start.lock: %m", home);
    connection = connect_in(home, "socket");
    if (connection < 0) connection = start_server(home);
    close(turn);
    return connection;
}
