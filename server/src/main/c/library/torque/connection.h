#ifndef QFERRY_CONNECTION_H
#define QFERRY_CONNECTION_H

#include "../request.h"

#include "../include/pbs_ifl.h"

/* Sets pbs_errno and the handle's last error, and returns `error`. */
int note_error(int handle, int error, const char *cause);

/* Sends the request if the handle is open. The reply's code is a PBSE, and has been noted. */
struct reply ask(int handle, struct request *request);

#endif
