/* output.c: a buffer of printed text for each device. */
#include "emu/core/exec/output.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/os/settings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct buffer {
    char *text;
    atomic_size_t bytes; /* atomic so that a wait can skip the lock */
    size_t capacity;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer buffers[CUSHIM_MAX_DEVICES];

static void write_out(struct buffer *buffer)
{
    if (buffer->bytes)
        fwrite(buffer->text, 1, buffer->bytes, stdout);
    buffer->bytes = 0;
}

static bool reserve(struct buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->capacity)
        return true;
    char *text = realloc(buffer->text, 2 * bytes);
    if (!text)
        return false;
    buffer->text = text;
    buffer->capacity = 2 * bytes;
    return true;
}

void cushim_output_append(int device, const char *text, size_t bytes)
{
    if (!bytes)
        return;
    struct buffer *buffer = &buffers[device];
    pthread_mutex_lock(&lock);
    size_t total = buffer->bytes + bytes;
    if (total <= cushim_gpu_limit(device, CUSHIM_LIMIT_PRINTF_BYTES) && reserve(buffer, total)) {
        memcpy(buffer->text + buffer->bytes, text, bytes);
        buffer->bytes = total;
    } else {
        write_out(buffer);
        fwrite(text, 1, bytes, stdout);
    }
    pthread_mutex_unlock(&lock);
}

void cushim_output_flush(int device)
{
    if (!buffers[device].bytes)
        return;
    pthread_mutex_lock(&lock);
    write_out(&buffers[device]);
    pthread_mutex_unlock(&lock);
}
