/* The two long things that a launcher does: run a program, and stand between a job and its user. */
#include "launcher.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { ATTACH_PATIENCE_MS = 60000, POLL_MS = 10 };

static sigset_t signals_before;

static int catch_signals(int extra) {
    sigset_t caught;
    sigemptyset(&caught);
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, extra};
    for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) sigaddset(&caught, numbers[n]);
    sigprocmask(SIG_BLOCK, &caught, &signals_before);
    int signals = signalfd(-1, &caught, SFD_CLOEXEC);
    if (signals < 0) die("signalfd: %m");
    return signals;
}

static void release_signals(int signals) {
    close(signals);
    sigprocmask(SIG_SETMASK, &signals_before, NULL);
}

static struct signalfd_siginfo next_signal(int signals) {
    struct signalfd_siginfo info = {0};
    read_all(signals, &info, sizeof info);
    return info;
}

int run_program(char **arguments, char **environment) {
    signal(SIGCHLD, SIG_DFL);
    int signals = catch_signals(SIGCHLD);
    pid_t child = fork();
    if (child < 0) die("cannot run %s: %m", arguments[0]);
    if (child == 0) {
        release_signals(signals);
        char *path = arguments[0], *folder_end = strrchr(path, '/');
        /* A program that this command stands for names itself in its messages as the user typed it. */
        if (folder_end && strcmp(folder_end + 1, program_invocation_short_name) == 0) arguments[0] = program_invocation_short_name;
        execve(path, arguments, environment);
        die("cannot run %s: %m", path);
    }
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        /* One from the terminal, or one sent to a whole tree, has reached the program already. */
        struct signalfd_siginfo info = next_signal(signals);
        if (info.ssi_code == SI_USER) signal_tree((int)info.ssi_signo);
    }
    release_signals(signals);
    return shell_status(status);
}

static void copy_window_size(int master) {
    struct winsize size;
    if (ioctl(0, TIOCGWINSZ, &size) == 0) ioctl(master, TIOCSWINSZ, &size);
}

/* False once `from` has no more. */
static bool relay(int from, int to) {
    char data[4096];
    ssize_t size = read(from, data, sizeof data);
    return size > 0 ? write_all(to, data, (size_t)size) : size < 0 && (errno == EINTR || errno == EAGAIN);
}

/* Until the supervisor sends the job's status. `master` is -1 if the job has our own streams. */
static int accompany(int supervisor, int master) {
    int signals = catch_signals(SIGWINCH);
    enum { SUPERVISOR, SIGNALS, KEYBOARD, SCREEN };
    struct pollfd watched[] = {
        {supervisor, POLLIN, 0}, {signals, POLLIN, 0}, {master < 0 ? -1 : 0, POLLIN, 0}, {master, POLLIN, 0}};
    unsigned char byte = 0;
    int status = -1;
    while (poll(watched, 4, -1) >= 0 || errno == EINTR) {
        if (watched[SIGNALS].revents) {
            byte = (unsigned char)next_signal(signals).ssi_signo;
            if (byte != SIGWINCH) send(supervisor, &byte, 1, MSG_NOSIGNAL);
            else if (master >= 0) copy_window_size(master);
        }
        if (watched[KEYBOARD].revents && !relay(0, master)) {
            watched[KEYBOARD].fd = -1;
            if (!isatty(0)) write_all(master, "\4", 1); /* A terminal's only way to say "no more". */
        }
        if (watched[SCREEN].revents) {
            if (!relay(master, 1)) watched[SCREEN].fd = -1;
        } else if (watched[SUPERVISOR].revents) { /* Only once all output has been shown. */
            if (read_all(supervisor, &byte, 1)) status = byte;
            break;
        }
    }
    release_signals(signals);
    return status;
}

static int accompany_on_terminal(int supervisor) {
    int master;
    if (!receive_descriptors(supervisor, &master, 1)) return -1;
    struct termios cooked, raw;
    bool have_terminal = tcgetattr(0, &cooked) == 0;
    if (have_terminal) {
        tcsetattr(master, TCSANOW, &cooked);
        copy_window_size(master);
        raw = cooked;
        cfmakeraw(&raw);
        tcsetattr(0, TCSADRAIN, &raw);
    }
    /* The job starts on this byte, so that it never sees a terminal of no size. */
    send(supervisor, "", 1, MSG_NOSIGNAL);
    int status = accompany(supervisor, master);
    if (have_terminal) tcsetattr(0, TCSADRAIN, &cooked);
    close(master);
    return status;
}

int attach_to_job(const char *spool, bool terminal) {
    int supervisor;
    for (int waited = 0; (supervisor = connect_in(spool, "attach")) < 0; waited += POLL_MS) {
        bool over = access(spool, F_OK) < 0 || access(text("%s/status", spool), F_OK) == 0;
        if (over || waited > ATTACH_PATIENCE_MS) return -1;
        nap(POLL_MS);
    }
    int status = -1;
    if (terminal) status = accompany_on_terminal(supervisor);
    else if (send_descriptors(supervisor, (int[]){0, 1, 2}, 3)) status = accompany(supervisor, -1);
    close(supervisor);
    return status;
}
