/* Handles. Each request finds the server afresh, so a handle holds only its last error, and outlasts a restart. */
#include "connection.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { HANDLES = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char server_name[PBS_MAXSERVERNAME + 1];
static struct {
    bool is_open;
    char *cause;
} handles[HANDLES];

char *pbs_server = server_name;

static bool is_open(int handle) { return handle > 0 && handle < HANDLES && handles[handle].is_open; }

int note_error(int handle, int error, const char *cause) {
    pthread_mutex_lock(&lock);
    pbs_errno = error;
    if (is_open(handle)) {
        free(handles[handle].cause);
        handles[handle].cause = error ? strdup(cause) : NULL;
    }
    pthread_mutex_unlock(&lock);
    return error;
}

static struct reply send_as(int handle, struct request *request) {
    struct reply reply = request_send(request, "libtorque");
    if (reply.code < 0) reply.code = reply.code == REPLY_LOST ? PBSE_SERVER_NOT_FOUND : PBSE_MEM_MALLOC;
    note_error(handle, reply.code, reply.message);
    return reply;
}

struct reply ask(int handle, struct request *request) {
    pthread_mutex_lock(&lock);
    bool may_ask = is_open(handle);
    pthread_mutex_unlock(&lock);
    if (may_ask) return send_as(handle, request);
    request_drop(request);
    return (struct reply){.code = note_error(handle, PBSE_IVALREQ, "")};
}

static int reach_server(void) {
    struct request request;
    request_begin(&request, "connect");
    struct reply reply = send_as(0, &request);
    pthread_mutex_lock(&lock);
    /* Written once, since callers read it with no lock. */
    if (reply.count == 1 && !*server_name) snprintf(server_name, sizeof server_name, "%s", reply.results[0]);
    pthread_mutex_unlock(&lock);
    reply_free(&reply);
    return reply.code;
}

char *pbs_default(void) {
    reach_server();
    return server_name;
}

char *pbs_fbserver(void) { return ""; }

char *pbs_get_server_list(void) { return pbs_default(); }

int pbs_query_max_connections(void) { return HANDLES - 1; }

int pbs_connect(char *server) {
    (void)server;
    int error = reach_server(), handle = 1;
    if (error) return -error;
    pthread_mutex_lock(&lock);
    while (is_open(handle)) handle++;
    if (handle < HANDLES) handles[handle].is_open = true;
    pthread_mutex_unlock(&lock);
    return handle < HANDLES ? handle : -note_error(0, PBSE_NOCONNECTS, "");
}

/* pbs_errno stays as it is: Open OnDemand reads it after this. */
int pbs_disconnect(int handle) {
    pthread_mutex_lock(&lock);
    bool was_open = is_open(handle);
    if (was_open) {
        free(handles[handle].cause);
        handles[handle].cause = NULL;
        handles[handle].is_open = false;
    }
    pthread_mutex_unlock(&lock);
    return was_open ? 0 : -1;
}

char *pbs_geterrmsg(int handle) {
    pthread_mutex_lock(&lock);
    char *cause = is_open(handle) && handles[handle].cause ? strdup(handles[handle].cause) : NULL;
    pthread_mutex_unlock(&lock);
    return cause;
}
