/* An interactive job gets its submitter's streams, or a terminal whose other end the submitter has. */
#include "supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30 };

static int accept_owner(uid_t owner) {
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "attach.new"};
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || chmod("attach.new", 0600) < 0 ||
        chown("attach.new", owner, (gid_t)-1) < 0 || listen(listener, 1) < 0 || link("attach.new", "attach") < 0)
        die("cannot listen for the submitter: %m");
    struct pollfd waiting = {listener, POLLIN, 0};
    int connection = poll(&waiting, 1, PATIENCE_SECONDS * 1000) == 1 ? accept4(listener, NULL, NULL, SOCK_CLOEXEC) : -1;
    close(listener);
    if (connection < 0 || peer_of(connection) != owner) return -1;
    struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return connection;
}

static bool give_terminal(int connection, uid_t owner, int *streams) {
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (master < 0 || grantpt(master) < 0 || unlockpt(master) < 0) return false;
    int slave = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    char ready;
    bool given = slave >= 0 && fchown(slave, owner, (gid_t)-1) == 0 && send_descriptors(connection, &master, 1) &&
                 read_all(connection, &ready, 1);
    close(master);
    for (int fd = 0; given && fd <= 2; fd++) streams[fd] = fcntl(slave, F_DUPFD_CLOEXEC, 3);
    close(slave);
    return given;
}

int await_submitter(const struct plan *plan, int *streams) {
    uid_t owner = plan->user ? plan->uid : geteuid();
    int connection = accept_owner(owner);
    if (connection < 0) return -1;
    bool tied = plan->attachment == TERMINAL ? give_terminal(connection, owner, streams)
                                             : receive_descriptors(connection, streams, 3);
    return tied ? connection : -1;
}
