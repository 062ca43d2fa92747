#include "supervisor.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Such that adding a time to it cannot overflow. */
static const long long LARGEST_NUMBER = 1LL << 62;

static char *next_word(char **rest) {
    char *word = strsep(rest, " ");
    return word ? word : "";
}

static long long next_number(char **rest) {
    long long number = strtoll(next_word(rest), NULL, 10);
    return number < 0 ? 0 : number > LARGEST_NUMBER ? LARGEST_NUMBER : number;
}

static void read_escalation(struct escalation *escalation, char *rest) {
    for (escalation->steps = 0; rest && escalation->steps < MOST_STEPS; escalation->steps++) {
        escalation->signal[escalation->steps] = (int)next_number(&rest);
        escalation->wait_ms[escalation->steps] = next_number(&rest);
    }
}

static void obey(struct plan *plan, char *rest, pid_t script) {
    const char *order = next_word(&rest);
    if (strcmp(order, "user") == 0) {
        plan->uid = (uid_t)next_number(&rest);
        plan->gid = (gid_t)next_number(&rest);
        plan->user = text("%s", rest ? rest : "");
    } else if (strcmp(order, "group") == 0) {
        plan->group = text("%s", rest ? rest : "");
    } else if (strcmp(order, "host") == 0) {
        plan->host = text("%s", next_word(&rest));
    } else if (strcmp(order, "cpus") == 0) {
        for (plan->pinned = true; rest;) {
            size_t cpu = (size_t)next_number(&rest);
            CPU_SET(cpu, &plan->cpus);
        }
    } else if (strcmp(order, "memory") == 0) {
        plan->memory_kb = next_number(&rest);
    } else if (strcmp(order, "deadline") == 0) {
        plan->deadline_ms = next_number(&rest);
    } else if (strcmp(order, "on-cancel") == 0) {
        read_escalation(&plan->on_cancel, rest);
    } else if (strcmp(order, "on-limit") == 0) {
        read_escalation(&plan->on_limit, rest);
    } else if (strcmp(order, "warning") == 0) {
        plan->warning.signal = (int)next_number(&rest);
        plan->warning.before_ms = next_number(&rest);
        const char *whom = next_word(&rest);
        plan->warning.recipients = strcmp(whom, "script") == 0 ? SCRIPT : strcmp(whom, "steps") == 0 ? STEPS : ALL;
    } else if (strcmp(order, "attach") == 0) {
        plan->attachment = strcmp(next_word(&rest), "terminal") == 0 ? TERMINAL : PIPES;
    } else if (strcmp(order, "spool-output") == 0) {
        plan->spools_output = true;
    } else if (strcmp(order, "cancel") == 0) {
        plan->cancelled = true;
    } else if (strcmp(order, "signal") == 0) {
        signal_tree((int)next_number(&rest));
    } else if (strcmp(order, "signal-script") == 0 && script > 0) {
        kill(script, (int)next_number(&rest));
    }
}

void read_orders(struct plan *plan, pid_t script) {
    static long obeyed;
    FILE *orders = fopen("orders", "re");
    if (!orders) return;
    fseek(orders, obeyed, SEEK_SET);
    char *line = NULL;
    size_t room = 0;
    /* A line with no end yet is still being written. */
    for (ssize_t length; (length = getline(&line, &room, orders)) > 0 && line[length - 1] == '\n';) {
        line[length - 1] = '\0';
        if (script == 0 && strncmp(line, "signal", 6) == 0) break; /* Kept for when it has started. */
        obeyed += length;
        obey(plan, line, script);
    }
    free(line);
    fclose(orders);
}
