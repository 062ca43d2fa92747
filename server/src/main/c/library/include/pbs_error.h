/* The error numbers of qferry's libtorque, and those that its clients test for. They are Torque 6.1's. */
#ifndef QFERRY_PBS_ERROR_H
#define QFERRY_PBS_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PBSE_NONE 0
#define PBSE_ 15000
#define PBSE_UNKJOBID 15001
#define PBSE_NOATTR 15002
#define PBSE_ATTRRO 15003
#define PBSE_IVALREQ 15004
#define PBSE_UNKREQ 15005
#define PBSE_PERM 15007
#define PBSE_BADHOST 15010
#define PBSE_SYSTEM 15012
#define PBSE_INTERNAL 15013
#define PBSE_UNKSIG 15015
#define PBSE_BADATVAL 15016
#define PBSE_MODATRRUN 15017
#define PBSE_BADSTATE 15018
#define PBSE_UNKQUE 15020
#define PBSE_BADCRED 15021
#define PBSE_EXPIRED 15022
#define PBSE_QUNOENB 15023
#define PBSE_QACESS 15024
#define PBSE_BADUSER 15025
#define PBSE_NOSUP 15031
#define PBSE_PROTOCOL 15033
#define PBSE_BADATLST 15034
#define PBSE_NOCONNECTS 15035
#define PBSE_NOSERVER 15036
#define PBSE_UNKRESC 15037
#define PBSE_EXCQRESC 15038
#define PBSE_QUENODFLT 15039
#define PBSE_NORERUN 15040
#define PBSE_ROUTEREJ 15041
#define PBSE_BADSCRIPT 15044
#define PBSE_RESCUNAV 15046
#define PBSE_BADGRP 15047
#define PBSE_MAXQUED 15048
#define PBSE_EXLIMIT 15050
#define PBSE_BADACCT 15051
#define PBSE_ALRDYEXIT 15052
#define PBSE_BADDEPEND 15056
#define PBSE_SVRDOWN 15062
#define PBSE_UNKNODE 15064
#define PBSE_NONODES 15066
#define PBSE_MAXUSERQUED 15076
#define PBSE_UNKARRAYID 15082
#define PBSE_BAD_ARRAY_REQ 15083
#define PBSE_TIMEOUT 15085
#define PBSE_JOBNOTFOUND 15086
#define PBSE_MEM_MALLOC 15091
#define PBSE_SERVER_NOT_FOUND 15133
#define PBSE_SERVER_BUSY 15134

/* One for the whole process, as in Torque. Threads should use each function's result and pbs_geterrmsg. */
extern int pbs_errno;

/* The text is not to be freed. */
char *pbs_strerror(int error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
