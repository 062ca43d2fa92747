/* Torque's words for its error numbers, which clients show and match. */
#include "connection.h"

#include <string.h>

int pbs_errno;

static const struct {
    int error;
    const char *text;
} TEXTS[] = {
    {PBSE_UNKJOBID, "Unknown Job Id Error"},
    {PBSE_NOATTR, "Undefined attribute "},
    {PBSE_ATTRRO, "Cannot set attribute, read only or insufficient permission "},
    {PBSE_IVALREQ, "Invalid request"},
    {PBSE_UNKREQ, "Unknown request"},
    {PBSE_PERM, "Unauthorized Request "},
    {PBSE_BADHOST, "Access from host not allowed, or unknown host"},
    {PBSE_SYSTEM, " System error: "},
    {PBSE_INTERNAL, "PBS server internal error"},
    {PBSE_UNKSIG, "Unknown/illegal signal name"},
    {PBSE_BADATVAL, "Illegal attribute or resource value for"},
    {PBSE_MODATRRUN, "Cannot modify attribute while job running "},
    {PBSE_BADSTATE, "Request invalid for state of job"},
    {PBSE_UNKQUE, "Unknown queue"},
    {PBSE_BADCRED, "Invalid credential"},
    {PBSE_EXPIRED, "Expired credential"},
    {PBSE_QUNOENB, "Queue is not enabled"},
    {PBSE_QACESS, "Access to queue is denied"},
    {PBSE_BADUSER, "Bad UID for job execution"},
    {PBSE_NOSUP, "No support for requested service"},
    {PBSE_PROTOCOL, "Batch protocol error"},
    {PBSE_BADATLST, "Bad attribute list structure"},
    {PBSE_NOCONNECTS, "No free connections"},
    {PBSE_NOSERVER, "No server specified"},
    {PBSE_UNKRESC, "Unknown resource type "},
    {PBSE_EXCQRESC, "Job exceeds queue resource limits"},
    {PBSE_QUENODFLT, "No default queue specified"},
    {PBSE_NORERUN, "job is not rerunnable"},
    {PBSE_ROUTEREJ, "Job rejected by all possible destinations (check syntax, queue resources, ...)"},
    {PBSE_BADSCRIPT, "(qsub) cannot access script file"},
    {PBSE_RESCUNAV, "Resource temporarily unavailable"},
    {PBSE_BADGRP, "Bad GID for job execution"},
    {PBSE_MAXQUED, "Maximum number of jobs already in queue"},
    {PBSE_EXLIMIT, "Resource limit exceeds allowable"},
    {PBSE_BADACCT, "Invalid Account"},
    {PBSE_ALRDYEXIT, "Job already in exit state"},
    {PBSE_BADDEPEND, "Invalid Job Dependency"},
    {PBSE_SVRDOWN, "Request not allowed: Server shutting down"},
    {PBSE_UNKNODE, "Unknown node "},
    {PBSE_NONODES, "Server has no node list"},
    {PBSE_MAXUSERQUED, "Maximum number of jobs already in queue for user"},
    {PBSE_UNKARRAYID, "Unknown Array ID"},
    {PBSE_BAD_ARRAY_REQ, "Bad Job Array Request"},
    {PBSE_TIMEOUT, "Time out"},
    {PBSE_JOBNOTFOUND, "Job not found"},
    {PBSE_MEM_MALLOC, "Error allocating memory - out of memory"},
    {PBSE_SERVER_NOT_FOUND, "Could not connect to batch server"},
    {PBSE_SERVER_BUSY, "Pbs Server is currently too busy to service this request. Please retry this request."},
};

char *pbs_strerror(int error) {
    for (size_t n = 0; n < sizeof TEXTS / sizeof *TEXTS; n++)
        if (TEXTS[n].error == error) return (char *)TEXTS[n].text;
    return error > PBSE_ ? "Unknown error" : strerror(error);
}
