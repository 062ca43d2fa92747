/*
 * qferry-supervisor SPOOL: sees one job through, whatever becomes of the server.
 *
 * It starts the wrapper as the job's owner, holds the whole process tree, keeps the deadline, and
 * leaves the file "status". It decides nothing: signals, waits and limits come from "orders".
 *
 * Running it twice is harmless. The second waits for the first, sees that the job has been started,
 * and exits. That is how a restarted server finds out when a running job ends. If the first was
 * killed, the second ends the job's processes and delivers its output.
 */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SAMPLE_MS = 5000,
    LIMITED_SAMPLE_MS = 500,
    KILL_AGAIN_MS = 100,
    /* For hooks and for delivering output, which can hang on a dead file server. */
    CHILD_PATIENCE_MS = 3600000
};

/* What a finished script leaves behind gets a moment first: it may be a `tee` with more to write. */
static const struct escalation SWEEP = {2, {0, SIGTERM}, {300, 2000}};

static struct plan plan;
static int signals, wakeup, submitter = -1;

/* One process tree, from its start to the end of its last process. */
struct watch {
    pid_t leader; /* 0 once it has ended */
    int wait_status;
    const char *cause;
    const struct escalation *ending; /* NULL until the tree is to end */
    int step;
    long long next_step_ms;
};

static struct usage peak;

static void begin_ending(struct watch *watch, const struct escalation *how, const char *cause) {
    if (watch->ending) return;
    watch->ending = how;
    watch->cause = cause;
}

static void escalate(struct watch *watch, long long now) {
    if (!watch->ending || now < watch->next_step_ms) return;
    bool gentle = watch->step < watch->ending->steps;
    int number = gentle ? watch->ending->signal[watch->step] : SIGKILL;
    if (number) signal_tree(number);
    if (number && gentle) signal_tree(SIGCONT); /* A stopped process cannot act on a signal. */
    watch->next_step_ms = now + (gentle ? watch->ending->wait_ms[watch->step++] : KILL_AGAIN_MS);
}

/* False once no process is left. */
static bool reap(struct watch *watch) {
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (child != watch->leader) continue;
        watch->leader = 0;
        watch->wait_status = status;
        /* What is left must not use up the ten minutes that an LSF script gets after its limit. */
        watch->ending = watch->ending == &plan.on_cancel ? watch->ending : &SWEEP;
        if (watch->ending == &SWEEP) watch->step = 0, watch->next_step_ms = 0;
    }
    return child == 0;
}

static bool replace_file(const char *name, const char *contents, bool durably) {
    int fd = open("draft", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool written = fd >= 0 && write_all(fd, contents, strlen(contents)) && (!durably || fdatasync(fd) == 0);
    if (fd >= 0) close(fd);
    return written && rename("draft", name) == 0;
}

/* Returns the memory in use now. */
static long long sample(bool living) {
    struct rusage ended;
    getrusage(RUSAGE_CHILDREN, &ended);
    struct usage now = living ? measure_tree(plan.memory_kb) : (struct usage){0, 0};
    peak.cpu_ms = now.cpu_ms + (ended.ru_utime.tv_sec + ended.ru_stime.tv_sec) * 1000LL +
                  (ended.ru_utime.tv_usec + ended.ru_stime.tv_usec) / 1000;
    if (now.resident_kb > peak.resident_kb) peak.resident_kb = now.resident_kb;
    if (ended.ru_maxrss > peak.resident_kb) peak.resident_kb = ended.ru_maxrss;
    char line[64];
    snprintf(line, sizeof line, "%lld %lld\n", peak.cpu_ms, peak.resident_kb);
    if (living) replace_file("usage", line, false);
    return now.resident_kb;
}

/* Sleeps until something happens, or until `wake_ms`, and notes what it was. */
static void await_news(long long wake_ms, bool heed_submitter) {
    struct pollfd watched[] = {{signals, POLLIN, 0}, {wakeup, POLLIN, 0}, {heed_submitter ? submitter : -1, POLLIN, 0}};
    long long wait_ms = wake_ms - milliseconds_now();
    if (poll(watched, 3, wait_ms < 0 ? 0 : wait_ms > SAMPLE_MS ? SAMPLE_MS : (int)wait_ms) <= 0) return;

    struct signalfd_siginfo info;
    if (watched[0].revents && read_all(signals, &info, sizeof info) && info.ssi_signo == SIGTERM)
        plan.cancelled = true;
    char requests[256];
    ssize_t count = watched[1].revents ? read(wakeup, requests, sizeof requests) : 0;
    if (count > 0 && memchr(requests, 's', (size_t)count)) start_server();
    unsigned char number;
    if (watched[2].revents && read_all(submitter, &number, 1)) {
        signal_tree(number);
    } else if (watched[2].revents) {
        close(submitter);
        submitter = -1;
        plan.cancelled = true;
    }
}

static long long earlier(long long a, long long b) {
    return b && b < a ? b : a;
}

/* When the warning is to be sent; 0 if never. */
static long long warning_ms(void) {
    return plan.warning.signal && plan.deadline_ms ? plan.deadline_ms - plan.warning.before_ms : 0;
}

static void send_warning(pid_t script) {
    if (plan.warning.recipients == ALL) signal_tree(plan.warning.signal);
    if (plan.warning.recipients == STEPS) signal_tree_with("SLURM_STEP_ID", plan.warning.signal);
    if (plan.warning.recipients == SCRIPT && script) kill(script, plan.warning.signal);
    plan.warning.signal = 0;
}

static struct watch watch_job(pid_t script) {
    struct watch watch = {.leader = script, .cause = "by-itself"};
    const int interval = plan.memory_kb ? LIMITED_SAMPLE_MS : SAMPLE_MS;
    long long next_sample_ms = milliseconds_now() + LIMITED_SAMPLE_MS;
    while (reap(&watch)) {
        read_orders(&plan, watch.leader ? watch.leader : -1);
        long long now = milliseconds_now();
        if (plan.cancelled && watch.ending == &plan.on_limit) { /* A cancel does not wait out a long grace. */
            watch = (struct watch){.leader = watch.leader, .cause = watch.cause, .ending = &plan.on_cancel};
        }
        if (plan.cancelled) begin_ending(&watch, &plan.on_cancel, "cancelled");
        if (plan.deadline_ms && now >= plan.deadline_ms) begin_ending(&watch, &plan.on_limit, "time-limit");
        if (warning_ms() && now >= warning_ms() && !watch.ending) send_warning(watch.leader);
        if (now >= next_sample_ms) {
            static const struct escalation AT_ONCE = {0};
            if (sample(true) > plan.memory_kb && plan.memory_kb) begin_ending(&watch, &AT_ONCE, "memory-limit");
            next_sample_ms = now + interval;
        }
        escalate(&watch, now);
        await_news(earlier(next_sample_ms, watch.ending ? watch.next_step_ms : earlier(plan.deadline_ms, warning_ms())), true);
    }
    sample(false);
    return watch;
}

/* Waits for a hook or for the wrapper's last phase. What it leaves running, such as a mailer, may go on. */
static bool child_succeeds(pid_t child) {
    const long long give_up_ms = milliseconds_now() + CHILD_PATIENCE_MS;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (milliseconds_now() > give_up_ms) signal_tree(SIGKILL);
        await_news(give_up_ms + SAMPLE_MS, false); /* A user's signals must not reach the site's hooks. */
    }
    return status == 0;
}

static bool hook_succeeds(char *which, char *status) {
    return access("hooks", F_OK) < 0 || child_succeeds(start_hook(which, status));
}

static struct watch without_script(const char *cause) {
    return (struct watch){.cause = cause, .wait_status = -1};
}

/* Fills `write_ends`. The copiers are no part of the job: they must outlive it, to write its last lines. */
static void start_copiers(char *wrapper, int *write_ends) {
    int read_ends[2];
    for (int n = 0; n < 2; n++) {
        int ends[2];
        while (pipe2(ends, O_CLOEXEC) < 0) nap(1000);
        /* Or the job could not open /dev/stdout. */
        if (plan.user && fchown(ends[0], plan.uid, plan.gid) < 0) die("cannot give the job its pipes: %m");
        read_ends[n] = ends[0], write_ends[n] = ends[1];
    }
    struct plan outside = plan;
    outside.mark = 0;
    child_succeeds(start_wrapper(&outside, (char *[]){"/bin/bash", "-p", wrapper, "spool", NULL}, NULL, read_ends));
    for (int n = 0; n < 2; n++) close(read_ends[n]);
}

static struct watch run_job(char *wrapper) {
    int streams[3], pipes[2];
    if (plan.cancelled) return without_script("cancelled");
    if (plan.attachment != DETACHED && (submitter = await_submitter(&plan, streams)) < 0) {
        fputs("the command that submitted this interactive job has gone\n", stderr);
        return without_script("cancelled");
    }
    if (!hook_succeeds("prolog", "")) return without_script("launch-failed");

    const bool spools_output = plan.spools_output;
    if (spools_output) start_copiers(wrapper, pipes);

    /* Only from here, so that neither a copier nor a daemon started by the prolog counts as the job's. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t script = start_wrapper(&plan, (char *[]){"/bin/bash", "-p", wrapper, "start", NULL},
                                 submitter < 0 ? NULL : streams, spools_output ? pipes : NULL);
    for (int n = 0; spools_output && n < 2; n++) close(pipes[n]);
    for (int fd = 0; submitter >= 0 && fd <= 2; fd++) close(streams[fd]);
    replace_file("pid", text("%d", script), false);
    return watch_job(script);
}

static bool disk_is_full(void) {
    return errno == ENOSPC || errno == EDQUOT;
}

/* Returns whether this is the first supervisor of the job. It holds the lock until it exits. */
static bool claim(void) {
    struct flock whole = {.l_type = F_WRLCK};
    int lock = open("lock", O_RDWR | O_CLOEXEC), mark;
    /* Only its own server is waiting for this one, so each restart would leave another behind. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (lock < 0 || fcntl(lock, F_SETLKW, &whole) < 0) die("cannot lock the job's spool: %m");
    prctl(PR_SET_PDEATHSIG, 0);
    /* In this order: the orders are the first to go when the spool of a finished job is removed. */
    if (access("status", F_OK) == 0 || access("orders", F_OK) < 0) exit(0);
    while ((mark = open("started", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) < 0 && disk_is_full()) nap(1000);
    if (mark < 0 && errno == EEXIST) return false;
    /* On disk before the job starts, so that not even a power cut can make it run twice. */
    if (mark < 0 || fsync(mark) < 0) die("cannot write to the job's spool: %m");
    close(mark);
    return true;
}

/* The same for every supervisor of this start of the job, and for no other. */
static unsigned long long mark_of_job(void) {
    struct stat started;
    if (stat("started", &started) < 0) die("cannot read the job's spool: %m");
    unsigned long long nanoseconds =
        (unsigned long long)started.st_mtim.tv_sec * 1000000000 + (unsigned long long)started.st_mtim.tv_nsec;
    return (nanoseconds ^ started.st_ino * 0x9E3779B97F4A7C15) >> 2 | 1ULL << 61;
}

/* As "status" holds it: CAUSE code|signal|none NUMBER CPU_MS PEAK_KB ENDED_MS */
static char *status_of(struct watch end) {
    bool ran = end.wait_status != -1, killed = ran && WIFSIGNALED(end.wait_status);
    const char *kind = !ran ? "none" : killed ? "signal" : "code";
    int number = !ran ? 0 : killed ? WTERMSIG(end.wait_status) : WEXITSTATUS(end.wait_status);
    return text("%s %s %d %lld %lld %lld\n", end.cause, kind, number, peak.cpu_ms, peak.resident_kb, milliseconds_now());
}

/* The first supervisor was killed. Ends what it left running, and returns what it knew. */
static char *salvage(void) {
    while (kill_bearers(plan.mark)) nap(KILL_AGAIN_MS);
    size_t size;
    char *known = read_up_to(open("outcome", O_RDONLY | O_CLOEXEC), 256, &size);
    return known && size > 0 && known[size - 1] == '\n' ? known : status_of(without_script("lost"));
}

static void listen_for_orders(void) {
    sigset_t heard;
    sigemptyset(&heard);
    const int numbers[] = {SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGPIPE};
    for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) sigaddset(&heard, numbers[n]);
    sigprocmask(SIG_BLOCK, &heard, NULL);
    signals = signalfd(-1, &heard, SFD_CLOEXEC);
    /* Opened before the orders are read, so that none added later can go unnoticed. */
    while (mkfifo("doorbell", 0600) < 0 && disk_is_full()) nap(1000);
    wakeup = open("doorbell", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (signals < 0 || wakeup < 0) die("cannot listen for orders: %m");
}

int main(int count, char **arguments) {
    program_name = "qferry-supervisor";
    if (count != 2 || *arguments[1] != '/') die("the server runs this program, once for each job");
    if (chdir(arguments[1]) < 0) die("%s: %m", arguments[1]);
    setsid();
    shed_inheritance();
    /* The server's pipes must not be held open, nor written to after it has gone. */
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC), notes = open("notes", O_WRONLY | O_APPEND | O_CLOEXEC);
    if (dup2(nothing, 0) < 0 || dup2(notes, 1) < 0 || dup2(notes, 2) < 0) die("cannot open the job's notes: %m");

    bool first = claim();
    listen_for_orders();
    read_orders(&plan, 0);
    /* The wrapper is its owner's to edit, and a power cut can leave the orders empty. */
    if (geteuid() == 0 && !plan.user) die("the job's orders name no owner");
    char *wrapper = text("%s/wrapper", arguments[1]);
    plan.mark = mark_of_job();
    struct watch end = first ? run_job(wrapper) : without_script("lost");
    char *status = first ? status_of(end) : salvage();
    /* Delivery can take long, and the status must outlast us. */
    bool noted = replace_file("outcome", status, false);

    hook_succeeds("epilog", status);
    child_succeeds(start_wrapper(&plan, (char *[]){"/bin/bash", "-p", wrapper, "finish", status, NULL}, NULL, NULL));
    if (!noted || fdatasync(open("outcome", O_RDONLY | O_CLOEXEC)) < 0 || rename("outcome", "status") < 0)
        while (!replace_file("status", status, true) && errno != ENOENT) nap(1000); /* The disk is full. */
    unsigned char verdict = (unsigned char)shell_status(end.wait_status);
    if (submitter >= 0 && end.wait_status != -1) send(submitter, &verdict, 1, MSG_NOSIGNAL);
    return 0;
}
