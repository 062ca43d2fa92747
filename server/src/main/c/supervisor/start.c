#include "supervisor.h"

#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

/* In the child, with its streams set. If we are out of processes, it waits for its turn. */
static pid_t fork_with(const int *streams, const int *pipes) {
    pid_t child;
    while ((child = fork()) < 0) nap(1000);
    if (child > 0) return child;
    setsid();
    for (int fd = 0; streams && fd <= 2; fd++) dup2(streams[fd], fd);
    /* By way of higher numbers, since either may be 3 or 4 already. */
    int ends[2];
    for (int n = 0; pipes && n < 2; n++) ends[n] = fcntl(pipes[n], F_DUPFD, 5);
    for (int n = 0; pipes && n < 2; n++) dup2(ends[n], 3 + n);
    shed_inheritance_from(pipes ? 5 : 3);
    return 0;
}

static void become_owner(const struct plan *plan) {
    if (plan->host && unshare(CLONE_NEWUTS) == 0 && sethostname(plan->host, strlen(plan->host)) < 0)
        die("cannot take the host name %s: %m", plan->host);
    /* Where the system does not allow it, the job runs unpinned. */
    if (plan->pinned) sched_setaffinity(0, sizeof plan->cpus, &plan->cpus);
    if (!plan->user) return;
    struct group *asked = plan->group ? getgrnam(plan->group) : NULL;
    if (plan->group && !asked) die("there is no group %s", plan->group);
    if (initgroups(plan->user, plan->gid) < 0 || setgid(asked ? asked->gr_gid : plan->gid) < 0 || setuid(plan->uid) < 0)
        die("cannot become %s: %m", plan->user);
}

pid_t start_wrapper(const struct plan *plan, char **arguments, const int *streams, const int *pipes) {
    pid_t supervisor = getpid(), child = fork_with(streams, pipes);
    if (child > 0) return child;
    if (plan->mark) bear_mark(plan->mark);
    if (streams && plan->attachment == TERMINAL) ioctl(0, TIOCSCTTY, 0);
    become_owner(plan);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* A job that nobody watches would run on freed cores. */
    if (getppid() != supervisor) _exit(1);

    /* Only now, with no more rights than its owner, does anything of the user's take effect. */
    size_t size;
    char *variables = read_up_to(open("environment", O_RDONLY | O_CLOEXEC), SIZE_MAX - 1, &size);
    if (!variables) die("cannot read the job's environment: %m");
    execve(arguments[0], arguments, split_strings(variables, size));
    die("cannot run %s: %m", arguments[0]);
}

pid_t start_hook(char *which, char *status) {
    pid_t child = fork_with(NULL, NULL);
    if (child > 0) return child;
    execve("/bin/bash", (char *[]){"/bin/bash", "-p", "hooks", which, status, NULL}, (char *[]){NULL});
    die("cannot run the %s: %m", which);
}

static int run_launcher(void *launcher) {
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= 2; fd++) dup2(nothing, fd);
    shed_inheritance();
    execl(launcher, launcher, "qferry", "status", (char *)NULL);
    _exit(1);
}

void start_server(void) {
    static _Alignas(16) char stack[1 << 17];
    char *launcher = text("%s/libexec/qferry-launcher", package_root());
    clone(run_launcher, stack + sizeof stack, CLONE_PARENT | SIGCHLD, launcher);
    free(launcher);
}
