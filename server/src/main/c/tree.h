/* All our descendants. A subreaper keeps even those that make daemons of themselves. */
#ifndef QFERRY_TREE_H
#define QFERRY_TREE_H

#include "system.h"

struct usage {
    long long cpu_ms, resident_kb;
};

/* Sent as by sigqueue, which tells a receiver that its own descendants have had it too. */
void signal_tree(int number);

/* To those that were started with this variable. */
void signal_tree_with(const char *variable, int number);

/* A number that all our descendants will bear, whatever becomes of their parents and their variables. */
void bear_mark(unsigned long long mark);

/* Kills every process that bears the mark, descendant or not. False if there was none. */
bool kill_bearers(unsigned long long mark);

/* Of the living. Shared pages count once, but only if that decides whether `limit_kb` is passed. */
struct usage measure_tree(long long limit_kb);

#endif
