/* trial.c: holds a trial's memory, times its launches and judges its output. */
#include "kernels/trial.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNWRITTEN_PATTERN = 0xa5 };

struct held {
    struct held *next;
    void *device; /* or null */
    max_align_t host[];
};

void trial_fail(struct trial *trial, const char *format, ...)
{
    if (trial->failed)
        return;
    trial->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->verdict, sizeof trial->verdict, format, arguments);
    va_end(arguments);
}

void trial_check(struct trial *trial, cushim_status status)
{
    if (status != CUSHIM_OK)
        trial_fail(trial, "%s", cushim_status_string(status));
}

void trial_begin(struct trial *trial, cushim_device *device, const struct options *options)
{
    *trial = (struct trial){.device = device, .options = options, .milliseconds = NAN};
    trial_check(trial, cushim_event_create(device, &trial->start));
    trial_check(trial, cushim_event_create(device, &trial->end));
}

void trial_end(struct trial *trial)
{
    while (trial->held) {
        struct held *held = trial->held;
        trial->held = held->next;
        trial_check(trial, cushim_free(trial->device, held->device));
        free(held);
    }
    cushim_event_destroy(trial->end);
    cushim_event_destroy(trial->start);
}

void trial_describe(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->problem, sizeof trial->problem, format, arguments);
    va_end(arguments);
}

int trial_size(struct trial *trial, const char *format, int tiny, int small, int large)
{
    int size = (int[]){[SIZE_TINY] = tiny, [SIZE_SMALL] = small, [SIZE_LARGE] = large}[trial->options->size];
    if (format)
        trial_describe(trial, format, size);
    return size;
}

/* Memory */

static struct held *hold(struct trial *trial, size_t bytes)
{
    struct held *held = calloc(1, sizeof *held + bytes);
    if (!held) {
        fprintf(stderr, "cushim-kernels: error: the host is out of memory; try a smaller --size\n");
        exit(2);
    }
    held->next = trial->held;
    return trial->held = held;
}

struct buffer trial_buffer(struct trial *trial, int count, size_t element_bytes)
{
    size_t bytes = (size_t)count * element_bytes;
    struct held *held = hold(trial, bytes);
    trial_check(trial, cushim_alloc(trial->device, &held->device, bytes));
    if (!trial->failed)
        trial_check(trial, cushim_memset(trial->device, held->device, UNWRITTEN_PATTERN, bytes));
    return (struct buffer){held->host, held->device, bytes};
}

void trial_upload(struct trial *trial, struct buffer buffer)
{
    if (!trial->failed)
        trial_check(trial, cushim_upload(trial->device, buffer.device, buffer.host, buffer.bytes));
}

const char *trial_picture_path(struct trial *trial, const char *name)
{
    const char *folder = trial->options->pictures;
    if (!folder || trial->failed)
        return NULL;
    size_t bytes = strlen(folder) + strlen(name) + sizeof "/";
    char *path = (char *)hold(trial, bytes)->host;
    snprintf(path, bytes, "%s/%s", folder, name);
    return path;
}

/* Inputs */

/* The top half of a linear congruential generator, with the constants of Knuth's MMIX. */
uint32_t random_bits(struct trial *trial)
{
    trial->random_state = trial->random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(trial->random_state >> 32);
}

struct buffer random_integers(struct trial *trial, int count)
{
    struct buffer buffer = trial_buffer(trial, count, sizeof(uint32_t));
    for (int i = 0; i < count; i++)
        ((uint32_t *)buffer.host)[i] = random_bits(trial);
    trial_upload(trial, buffer);
    return buffer;
}

struct buffer random_floats(struct trial *trial, int count)
{
    struct buffer buffer = trial_buffer(trial, count, sizeof(float));
    for (int i = 0; i < count; i++)
        ((float *)buffer.host)[i] = (float)(random_bits(trial) >> 8) * 0x1p-24F;
    trial_upload(trial, buffer);
    return buffer;
}

/* Launches */

bool trial_repeat(struct trial *trial)
{
    if (trial->repeats_begun > 0) {
        float milliseconds = NAN;
        trial_check(trial, cushim_event_record(trial->end, NULL));
        trial_check(trial, cushim_event_elapsed(trial->start, trial->end, &milliseconds));
        trial->milliseconds = fminf(trial->milliseconds, milliseconds);
    }
    if (trial->failed || trial->repeats_begun++ == trial->options->repeats)
        return false;
    trial_check(trial, cushim_event_record(trial->start, NULL));
    return true;
}

void trial_launch(struct trial *trial, const char *kernel, void **arguments)
{
    if (!trial->failed)
        trial_check(trial, cushim_launch(trial->device, kernel, arguments));
}

/* Verdicts */

static const void *download(struct trial *trial, struct buffer output)
{
    void *found = hold(trial, output.bytes)->host;
    if (!trial->failed)
        trial_check(trial, cushim_download(trial->device, found, output.device, output.bytes));
    return found;
}

const void *trial_compare_exactly(struct trial *trial, struct buffer output)
{
    const unsigned char *found = download(trial, output), *expected = output.host;
    for (size_t i = 0; i < output.bytes && !trial->failed; i++)
        if (found[i] != expected[i])
            trial_fail(trial, "byte %zu is %u, not %u", i, found[i], expected[i]);
    if (!trial->failed)
        snprintf(trial->verdict, sizeof trial->verdict, "exactly");
    return found;
}

void trial_compare_floats(struct trial *trial, struct buffer output, double tolerance)
{
    const float *found = download(trial, output), *expected = output.host;
    size_t count = output.bytes / sizeof *found;
    double largest = 0, worst = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabsf(expected[i]));
    for (size_t i = 0; i < count && !trial->failed; i++) {
        double error = fabs((double)found[i] - expected[i]);
        if (!(error <= tolerance * largest))
            trial_fail(trial, "element %zu is %.9g, not %.9g", i, found[i], expected[i]);
        worst = fmax(worst, error);
    }
    if (!trial->failed && worst == 0)
        snprintf(trial->verdict, sizeof trial->verdict, "exactly");
    else if (!trial->failed)
        snprintf(trial->verdict, sizeof trial->verdict, "within %.1e", worst / largest);
}
