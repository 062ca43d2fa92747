/* One request of a library to the server. LibraryCall.java has the form of it, and of its reply. */
#ifndef QFERRY_REQUEST_H
#define QFERRY_REQUEST_H

#define _GNU_SOURCE
#include <stdbool.h>
#include <stdio.h>

/* Codes of a reply that the server did not give. */
enum { REPLY_LOST = -1, REPLY_NO_MEMORY = -2 };

struct request {
    FILE *fields;
    char *block;
    size_t size;
};

struct reply {
    int code;
    const char *message;
    char **results;
    size_t count;
    char *block;
};

void request_begin(struct request *request, const char *function);

/* NULL is sent as an empty text. */
void request_add(struct request *request, const char *text);
void request_add_number(struct request *request, long number);

/* Ends the request, waits for its reply, and never fails but by the reply's code. */
struct reply request_send(struct request *request, const char *library);

/* Ends a request that is not to be sent. */
void request_drop(struct request *request);

void reply_free(struct reply *reply);

#endif
