#ifndef QFERRY_LAUNCHER_H
#define QFERRY_LAUNCHER_H

#include "../tree.h"

/* home.c */

/* NULL if it is unset or empty. */
const char *variable(const char *name);

/* $QFERRY_HOME as an absolute path; or the shared server's; or the default for a new server. */
char *home_directory(bool to_share);

/* The caller's own, for a host with no shared server. */
char *personal_home(void);

/* Has commands with no QFERRY_HOME find the shared server in `home`. Dies if they will not. */
void link_shared_home(const char *home);

/* connect.c */

/* A connection to the socket `name` in `directory`, however long that path is, or -1. */
int connect_in(const char *directory, const char *name);

/* A connection to the home's server, which is started if `may_start`. -1 if there is none. */
int reach_server(const char *home, bool may_start);

/* children.c: each returns the status that a shell would give. */

/* Runs a program on the caller's streams, and passes signals on to it. */
int run_program(char **arguments, char **environment);

/* Ties the caller's streams, or terminal, to the job whose spool is `spool`. -1 if it is gone. */
int attach_to_job(const char *spool, bool terminal);

/* Runs a program or works on a file, for the server and with the caller's rights. The answer, or NULL with errno set. */
char *run_operation(char **fields, size_t count, size_t *size);

#endif
