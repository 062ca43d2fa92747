#ifndef QFERRY_SUPERVISOR_H
#define QFERRY_SUPERVISOR_H

#include "../tree.h"

#include <sched.h>

/* orders.c: the file "orders", a line each. The server writes it, and only ever adds to it. */

enum { MOST_STEPS = 8 };

/* Signals to send in turn, each followed by a wait. SIGKILL comes after the last. */
struct escalation {
    int steps;
    int signal[MOST_STEPS];
    long long wait_ms[MOST_STEPS];
};

enum attachment { DETACHED, PIPES, TERMINAL };

/* A signal that tells the job that its deadline is near. */
struct warning {
    int signal; /* 0 for none */
    long long before_ms;
    enum { ALL, SCRIPT, STEPS } recipients;
};

struct plan {
    char *user; /* NULL to stay as we are */
    uid_t uid;
    gid_t gid;
    char *group; /* NULL for the group `gid` */
    char *host; /* NULL to keep this machine's name */
    bool pinned;
    cpu_set_t cpus;
    long long memory_kb;   /* 0 for no limit */
    long long deadline_ms; /* since the epoch; 0 for none */
    struct escalation on_cancel, on_limit;
    struct warning warning;
    enum attachment attachment;
    bool spools_output;
    bool cancelled;
    unsigned long long mark; /* by which the job's processes can be found if we are killed */
};

/* Takes in the orders added since the last call. Signals go to the job at once; `script` may be 0. */
void read_orders(struct plan *plan, pid_t script);

/* start.c: each returns a child's process id. */

/*
 * Runs the wrapper as the job's owner. `streams` is NULL for none but the notes file. `pipes` is NULL,
 * or one end each of the pipes for stdout and stderr, which become descriptors 3 and 4.
 */
pid_t start_wrapper(const struct plan *plan, char **arguments, const int *streams, const int *pipes);

/* Runs a site's prolog or epilog, as ourselves. */
pid_t start_hook(char *which, char *status);

/* Has a server started, as our sibling: outside the job's tree, and free of the job's limits. */
void start_server(void);

/* attach.c */

/* Waits for the submitter's launcher, and fills `streams`. Returns the connection, or -1. */
int await_submitter(const struct plan *plan, int *streams);

#endif
