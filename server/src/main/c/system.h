/* System calls that both the launcher and the supervisor need, with their loops and checks. */
#ifndef QFERRY_SYSTEM_H
#define QFERRY_SYSTEM_H

#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Prints "NAME: message" and exits with `failure_status`. "%m" gives errno's text. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
extern const char *program_name;
extern int failure_status;

/* A new string. These and `grow` die when memory runs out. */
char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *grow(void *block, size_t size);

bool write_all(int fd, const void *data, size_t size);
bool read_all(int fd, void *data, size_t size);

/* Reads to the end, or until it has more than `limit` bytes. Adds a NUL. NULL on an error. */
char *read_up_to(int fd, size_t limit, size_t *size);

/* A NULL-ended array of the NUL-ended strings in `block`. */
char **split_strings(char *block, size_t size);

/* The directory that holds bin/ and libexec/. */
char *package_root(void);

long long milliseconds_now(void);
void nap(int milliseconds);

/* The account at the other end of a Unix socket, by the kernel's word. */
uid_t peer_of(int connection);

/* Passes descriptors over a Unix socket. */
bool send_descriptors(int connection, const int *fds, int count);
bool receive_descriptors(int connection, int *fds, int count);

/* For a new child: no signal blocked or ignored, and nothing open but 0, 1 and 2. */
void shed_inheritance(void);

/* The same, but descriptors below `first` stay open. */
void shed_inheritance_from(int first);

/* What a shell would put in $?. */
int shell_status(int wait_status);

#endif
