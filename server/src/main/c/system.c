#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 3 };

const char *program_name = "qferry";
int failure_status = 1;

void die(const char *format, ...) {
    int cause = errno;
    fprintf(stderr, "%s: ", program_name);
    errno = cause;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(failure_status);
}

char *text(const char *format, ...) {
    char *made;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&made, format, arguments) < 0) die("out of memory");
    va_end(arguments);
    return made;
}

void *grow(void *block, size_t size) {
    void *grown = realloc(block, size ? size : 1);
    if (!grown) die("out of memory");
    return grown;
}

bool write_all(int fd, const void *data, size_t size) {
    for (const char *next = data; size > 0;) {
        ssize_t done = write(fd, next, size);
        if (done >= 0) {
            next += done;
            size -= (size_t)done;
        } else if (errno == EAGAIN) {
            nap(5); /* A caller may hand us a stream that it made non-blocking. */
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool read_all(int fd, void *data, size_t size) {
    for (char *next = data; size > 0;) {
        ssize_t done = read(fd, next, size);
        if (done > 0) {
            next += done;
            size -= (size_t)done;
        } else if (done == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

char *read_up_to(int fd, size_t limit, size_t *size) {
    size_t room = 4096;
    char *block = grow(NULL, room + 1);
    for (*size = 0; *size <= limit;) {
        if (*size == room) block = grow(block, (room *= 2) + 1);
        ssize_t done = read(fd, block + *size, room - *size);
        if (done == 0) break;
        if (done > 0) {
            *size += (size_t)done;
        } else if (errno == EAGAIN) {
            nap(5);
        } else if (errno != EINTR) {
            free(block);
            return NULL;
        }
    }
    if (*size > limit) *size = limit + 1;
    block[*size] = '\0';
    return block;
}

char **split_strings(char *block, size_t size) {
    size_t count = 0;
    for (size_t at = 0; at < size; at++) count += block[at] == '\0';
    char **strings = grow(NULL, (count + 1) * sizeof *strings);
    for (size_t n = 0; n < count; n++, block += strlen(block) + 1) strings[n] = block;
    strings[count] = NULL;
    return strings;
}

char *package_root(void) {
    char path[4096];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    if (length < 0) die("cannot find the qferry package: /proc/self/exe: %m");
    path[length] = '\0';
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path, '/');
        if (slash) *slash = '\0';
    }
    return text("%s", path);
}

long long milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void nap(int milliseconds) {
    struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    nanosleep(&span, NULL);
}

uid_t peer_of(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.uid : (uid_t)-1;
}

struct parcel {
    char byte; /* Descriptors travel only with some data. */
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
    struct msghdr message;
};

static void prepare(struct parcel *parcel, int count) {
    memset(parcel, 0, sizeof *parcel);
    parcel->data = (struct iovec){&parcel->byte, 1};
    parcel->message.msg_iov = &parcel->data;
    parcel->message.msg_iovlen = 1;
    parcel->message.msg_control = parcel->control;
    parcel->message.msg_controllen = CMSG_SPACE((size_t)count * sizeof(int));
}

bool send_descriptors(int connection, const int *fds, int count) {
    struct parcel parcel;
    prepare(&parcel, count);
    struct cmsghdr *header = CMSG_FIRSTHDR(&parcel.message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN((size_t)count * sizeof(int));
    memcpy(CMSG_DATA(header), fds, (size_t)count * sizeof(int));
    return sendmsg(connection, &parcel.message, MSG_NOSIGNAL) == 1;
}

bool receive_descriptors(int connection, int *fds, int count) {
    struct parcel parcel;
    prepare(&parcel, count);
    if (recvmsg(connection, &parcel.message, MSG_CMSG_CLOEXEC) != 1) return false;
    struct cmsghdr *header = CMSG_FIRSTHDR(&parcel.message);
    if (!header || header->cmsg_type != SCM_RIGHTS || header->cmsg_len != CMSG_LEN((size_t)count * sizeof(int)))
        return false;
    memcpy(fds, CMSG_DATA(header), (size_t)count * sizeof(int));
    return true;
}

void shed_inheritance(void) {
    shed_inheritance_from(3);
}

void shed_inheritance_from(int first) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);

    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files) return;
    for (struct dirent *entry; (entry = readdir(open_files));) {
        int fd = atoi(entry->d_name);
        if (fd >= first && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

int shell_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
