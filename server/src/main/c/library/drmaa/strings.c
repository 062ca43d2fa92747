/* Lists of names, values and ids. */
#include "library.h"

#include <stdlib.h>
#include <string.h>

struct strings *copy_strings(const char *const *texts, size_t count) {
    size_t size = sizeof(struct strings) + count * sizeof(char *);
    for (size_t n = 0; n < count; n++) size += strlen(texts[n]) + 1;
    struct strings *list = calloc(size, 1);
    if (!list) return NULL;
    char *text = (char *)(list->texts + count);
    for (; list->count < count; list->count++) text = stpcpy(list->texts[list->count] = text, texts[list->count]) + 1;
    return list;
}

size_t count_strings(const char *const *texts) {
    size_t count = 0;
    while (texts[count]) count++;
    return count;
}

void copy_text(char *buffer, size_t size, const char *text) {
    if (buffer) snprintf(buffer, size, "%s", text);
}

static int next(void *any, char *text, size_t size) {
    struct strings *list = any;
    if (!list) return DRMAA_ERRNO_INVALID_ARGUMENT;
    if (list->next == list->count) return DRMAA_ERRNO_NO_MORE_ELEMENTS;
    copy_text(text, size, list->texts[list->next++]);
    return DRMAA_ERRNO_SUCCESS;
}

static int measure(void *any, int *count) {
    if (!any || !count) return DRMAA_ERRNO_INVALID_ARGUMENT;
    *count = (int)((struct strings *)any)->count;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_next_attr_name(drmaa_attr_names_t *list, char *text, size_t size) { return next(list, text, size); }
int drmaa_get_next_attr_value(drmaa_attr_values_t *list, char *text, size_t size) { return next(list, text, size); }
int drmaa_get_next_job_id(drmaa_job_ids_t *list, char *text, size_t size) { return next(list, text, size); }

int drmaa_get_num_attr_names(drmaa_attr_names_t *list, int *count) { return measure(list, count); }
int drmaa_get_num_attr_values(drmaa_attr_values_t *list, int *count) { return measure(list, count); }
int drmaa_get_num_job_ids(drmaa_job_ids_t *list, int *count) { return measure(list, count); }

void drmaa_release_attr_names(drmaa_attr_names_t *list) { free(list); }
void drmaa_release_attr_values(drmaa_attr_values_t *list) { free(list); }
void drmaa_release_job_ids(drmaa_job_ids_t *list) { free(list); }
