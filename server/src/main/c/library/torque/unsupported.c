/*
 * The rest of what Torque's library exports, so that a program that names it still loads. None reads
 * an argument but a handle, so each is defined with no others.
 */
#include "connection.h"

#pragma GCC visibility push(default)

enum { TM_ENOTIMPLEMENTED = 17004 };

static int refuse(int handle) { return note_error(handle, PBSE_NOSUP, pbs_strerror(PBSE_NOSUP)); }

#define GIVES_ERROR(name) \
    int name(int handle) { return refuse(handle); }
#define GIVES_MINUS_ONE(name) \
    int name(void) { return refuse(0), -1; }
#define GIVES_NULL(name) \
    char *name(int handle) { return refuse(handle), NULL; }
#define OF_TASK_MANAGER(name) \
    int name(void) { return TM_ENOTIMPLEMENTED; }

GIVES_ERROR(pbs_asyrunjob)
GIVES_ERROR(pbs_checkpointjob)
GIVES_ERROR(pbs_gpumode)
GIVES_ERROR(pbs_manager)
GIVES_ERROR(pbs_movejob)
GIVES_ERROR(pbs_msgjob)
GIVES_ERROR(pbs_orderjob)
GIVES_ERROR(pbs_rerunjob)
GIVES_ERROR(pbs_rescquery)
GIVES_ERROR(pbs_rescrelease)
GIVES_ERROR(pbs_rescreserve)
GIVES_ERROR(pbs_runjob)
GIVES_ERROR(pbs_stagein)
GIVES_ERROR(pbs_submit_hash)
GIVES_ERROR(pbs_submit_hash_ext)
GIVES_ERROR(pbs_terminate)
GIVES_NULL(pbs_locjob)
GIVES_NULL(avail)
GIVES_MINUS_ONE(totpool)
GIVES_MINUS_ONE(usepool)

/* The queries of a mom, which pbs_python names. */
GIVES_MINUS_ONE(activereq)
GIVES_MINUS_ONE(addreq)
GIVES_MINUS_ONE(allreq)
GIVES_MINUS_ONE(closerm)
GIVES_MINUS_ONE(configrm)
GIVES_MINUS_ONE(downrm)
GIVES_MINUS_ONE(flushreq)
GIVES_MINUS_ONE(fullresp)
GIVES_MINUS_ONE(openrm)
GIVES_NULL(getreq)

OF_TASK_MANAGER(tm_adopt)
OF_TASK_MANAGER(tm_alloc)
OF_TASK_MANAGER(tm_atnode)
OF_TASK_MANAGER(tm_create_event)
OF_TASK_MANAGER(tm_dealloc)
OF_TASK_MANAGER(tm_destroy_event)
OF_TASK_MANAGER(tm_finalize)
OF_TASK_MANAGER(tm_init)
OF_TASK_MANAGER(tm_kill)
OF_TASK_MANAGER(tm_nodeinfo)
OF_TASK_MANAGER(tm_notify)
OF_TASK_MANAGER(tm_obit)
OF_TASK_MANAGER(tm_poll)
OF_TASK_MANAGER(tm_publish)
OF_TASK_MANAGER(tm_register)
OF_TASK_MANAGER(tm_rescinfo)
OF_TASK_MANAGER(tm_spawn)
OF_TASK_MANAGER(tm_subscribe)
OF_TASK_MANAGER(tm_taskinfo)

/* It differs only in not printing, which no function here does. */
int pbs_connect_ext(char *server) { return pbs_connect(server); }
