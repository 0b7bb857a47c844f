/* file.c: pread and pwrite, continued after interruptions.
 *
 * The tracer writes without stdio, whose buffers a forked child of the program would flush a second time. */
#include "runtime/trace/format/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool cushim_trace_write_at(int file, uint64_t offset, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool cushim_trace_read_at(int file, uint64_t offset, void *data, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    memset((char *)data + done, 0, size - done);
    return true;
}
