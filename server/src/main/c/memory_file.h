/* A file with no name, which is closed on exec. */
#ifndef QFERRY_MEMORY_FILE_H
#define QFERRY_MEMORY_FILE_H

#include <sys/syscall.h>
#include <unistd.h>

/* EL7's kernel has the call, and its C library has no function for it. */
static inline int memory_file(void) {
    enum { CLOSE_ON_EXEC = 1 };
    return (int)syscall(__NR_memfd_create, "qferry", CLOSE_ON_EXEC);
}

#endif
