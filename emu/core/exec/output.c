/* output.c: a buffer of printed text for each device. */
#include "emu/core/exec/output.h"

#include "emu/core/exec/gpu.h"
#include "emu/support/list.h"

#include <pthread.h>

struct buffer {
    LIST(char) text;
    atomic_bool has_text; /* so that a wait can skip the lock */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer buffers[CUSHIM_MAX_DEVICES];

static void write_out(struct buffer *buffer)
{
    if (buffer->has_text)
        fwrite(buffer->text.items, 1, buffer->text.count, stdout);
    buffer->text.count = 0;
    buffer->has_text = false;
}

void cushim_output_append(int device, const char *text, size_t bytes)
{
    if (!bytes)
        return;
    struct buffer *buffer = &buffers[device];
    pthread_mutex_lock(&lock);
    if (buffer->text.count + bytes <= cushim_gpu_limit(device, CUSHIM_LIMIT_PRINTF_BYTES) &&
        TRY_EXTEND(&buffer->text, text, bytes)) {
        buffer->has_text = true;
    } else {
        write_out(buffer);
        fwrite(text, 1, bytes, stdout);
    }
    pthread_mutex_unlock(&lock);
}

void cushim_output_flush(int device)
{
    if (!buffers[device].has_text)
        return;
    pthread_mutex_lock(&lock);
    write_out(&buffers[device]);
    pthread_mutex_unlock(&lock);
}
