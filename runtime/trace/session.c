/* session.c: joins the program to the tool, and keeps the table of its buffers. */
#include "runtime/trace/session.h"

#include "runtime/trace/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct trace_session cushim_trace_session = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct trace_session *const session = &cushim_trace_session;

static bool is_holding;
static struct own_buffer **freed_meanwhile;
static size_t freed_count;

_Noreturn void cushim_trace_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!session->mailbox->problem[0])
        vsnprintf(session->mailbox->problem, sizeof session->mailbox->problem, format, arguments);
    va_end(arguments);
    fflush(stdout);
    _exit(TRACE_COULD_NOT_COMPARE);
}

void *cushim_trace_allocated_or_fail(void *memory)
{
    if (!memory)
        cushim_trace_fail("out of memory");
    return memory;
}

void *cushim_trace_zeroed(size_t count, size_t item_bytes)
{
    return cushim_trace_allocated_or_fail(calloc(count ? count : 1, item_bytes));
}

void *cushim_trace_with_room(void *array, size_t count, size_t item_bytes)
{
    if (count & (count - 1))
        return array;
    return cushim_trace_allocated_or_fail(realloc(array, (count ? 2 * count : 1) * item_bytes));
}

static int open_in_folder(const char *folder, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, O_RDWR | O_CLOEXEC | flags, S_IRUSR | S_IWUSR);
}

int cushim_trace_scratch_file(const char *name)
{
    int file = open_in_folder(session->folder, name, O_CREAT);
    if (file < 0)
        cushim_trace_fail("cannot create a file in %s: %s", session->folder, strerror(errno));
    return file;
}

static void open_mailbox(void)
{
    const char *folder = getenv(TRACE_FOLDER_VARIABLE);
    if (!folder || !*folder)
        return;
    int file = open_in_folder(folder, TRACE_MAILBOX_FILE, 0);
    void *shared = mmap(NULL, sizeof *session->mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        fputs("cushim: error: " TRACE_FOLDER_VARIABLE " is for cushim record and cushim verify to set\n", stderr);
        _exit(TRACE_COULD_NOT_COMPARE);
    }
    close(file);
    session->mailbox = shared;
    if (session->mailbox->protocol != TRACE_MAILBOX_PROTOCOL)
        cushim_trace_fail("the program was built by another version of cushim; build it again");
    session->folder = cushim_trace_allocated_or_fail(strdup(folder));
    session->mailbox->attached = true;
    session->mode = session->mailbox->verifying ? &cushim_trace_verifier : &cushim_trace_recorder;
}

bool cushim_trace_attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_mailbox);
    return session->mode != NULL;
}

/* Buffers */

static void check_copied(const struct own_buffer *buffer, bool copied)
{
    if (!copied)
        cushim_trace_fail("cannot reach the program's %s memory at %p", cushim_trace_kind_name(buffer->memory.kind),
                          buffer->memory.address);
}

bool cushim_trace_fetch(const struct own_buffer *buffer, uint64_t offset, void *to, size_t size)
{
    if (trace_is_object(buffer->memory.kind))
        memcpy(to, (const char *)buffer->memory.own + offset, size);
    else if (buffer->freed)
        return false;
    else
        check_copied(buffer, buffer->memory.tap->read(&buffer->memory, offset, to, size));
    return true;
}

void cushim_trace_store(const struct own_buffer *buffer, uint64_t offset, const void *from, size_t size)
{
    if (!buffer->freed && !trace_is_object(buffer->memory.kind))
        check_copied(buffer, buffer->memory.tap->write(&buffer->memory, offset, from, size));
}

static void release(struct own_buffer *buffer)
{
    if (buffer->state && session->mailbox->owner == getpid())
        session->mode->forget(buffer);
    if (trace_is_object(buffer->memory.kind))
        free(buffer->memory.own);
    free(buffer);
}

void cushim_trace_hold_buffers(bool hold)
{
    is_holding = hold;
    while (!hold && freed_count)
        release(freed_meanwhile[--freed_count]);
}

static void remove_buffer(struct own_buffer *buffer)
{
    cushim_trace_span_remove(&session->buffers, &buffer->span);
    if (buffer->memory.kind == TRACE_VARIABLE) {
        size_t kept = 0;
        for (size_t i = 0; i < session->variable_count; i++)
            if (session->variables[i] != buffer)
                session->variables[kept++] = session->variables[i];
        session->variable_count = kept;
    }
    cushim_trace_forget_results(buffer);
    buffer->freed = true;
    if (is_holding)
        TRACE_APPEND(freed_meanwhile, freed_count, buffer);
    else
        release(buffer);
}

void cushim_trace_allocated(const struct trace_memory *memory)
{
    if (memory->size == 0)
        return;
    struct own_buffer *buffer = cushim_trace_zeroed(1, sizeof *buffer);
    buffer->span = (struct span){(uintptr_t)memory->address, memory->size};
    buffer->memory = *memory;
    if (session->mailbox->verifying && memory->kind != TRACE_VARIABLE)
        cushim_trace_capture_stack(&buffer->allocation);

    pthread_mutex_lock(&session->lock);
    /* Whatever was here has been freed by some way that no tap sees, or is the same variable in another module. */
    struct own_buffer *old = cushim_trace_span_at(&session->buffers, buffer->span.address);
    if (old)
        remove_buffer(old);
    cushim_trace_span_insert(&session->buffers, &buffer->span);
    if (memory->kind == TRACE_VARIABLE)
        TRACE_APPEND(session->variables, session->variable_count, buffer);
    if (memory->kind < TRACE_ARRAY &&
        !cushim_trace_is_mapped(&cushim_trace_own_mappings, buffer->span.address + memory->size))
        cushim_trace_mappings_may_grow();
    pthread_mutex_unlock(&session->lock);
}

void cushim_trace_freeing(const void *address)
{
    pthread_mutex_lock(&session->lock);
    struct own_buffer *buffer = cushim_trace_span_at(&session->buffers, (uintptr_t)address);
    if (buffer && buffer->state) {
        cushim_trace_await_overlap();
        buffer = cushim_trace_span_at(&session->buffers, (uintptr_t)address);
    }
    if (buffer && buffer->memory.address == address && buffer->memory.kind != TRACE_VARIABLE)
        remove_buffer(buffer);
    pthread_mutex_unlock(&session->lock);
}

void cushim_trace_forget_variables(const struct trace_tap *tap)
{
    pthread_mutex_lock(&session->lock);
    cushim_trace_await_overlap();
    for (size_t i = session->variable_count; i-- > 0;)
        if (session->variables[i]->memory.tap == tap)
            remove_buffer(session->variables[i]);
    pthread_mutex_unlock(&session->lock);
}

void cushim_trace_forget_device(const struct trace_tap *tap, int device)
{
    cushim_trace_forget_variables(tap);
    pthread_mutex_lock(&session->lock);
    struct own_buffer *buffer;
    for (uint64_t address = 0; (buffer = cushim_trace_span_above(&session->buffers, address));) {
        address = buffer->span.address;
        if (buffer->memory.tap == tap && buffer->memory.device == device)
            remove_buffer(buffer);
    }
    pthread_mutex_unlock(&session->lock);
}

/* Objects */

static void cover(const void *start, size_t bytes, enum element_type type)
{
    struct own_buffer *buffer = cushim_trace_span_at(&session->buffers, (uintptr_t)start);
    if (!buffer)
        return;
    uint64_t from = (uintptr_t)start - buffer->span.address, to = bytes ? from + bytes : buffer->span.size;
    bool is_first = buffer->texels.end == 0;
    buffer->texels.type = is_first || buffer->texels.type == type ? type : ELEMENT_UNKNOWN;
    if (is_first || from < buffer->texels.start)
        buffer->texels.start = from;
    if (to > buffer->texels.end)
        buffer->texels.end = to;
}

void cushim_trace_object_created(const struct trace_tap *tap, int device, const struct trace_object *object)
{
    uint64_t address = trace_object_address(object->handle);
    if (!address)
        cushim_trace_fail("cannot trace the %s object %#" PRIx64, cushim_trace_kind_name(object->kind), object->handle);
    uint64_t *levels = cushim_trace_zeroed(object->level_count, sizeof *levels);
    pthread_mutex_lock(&session->lock);
    session->has_objects = true;
    for (size_t i = 0; i < object->level_count; i++) {
        levels[i] = (uintptr_t)object->levels[i];
        cover(object->levels[i], object->bytes, object->type);
    }
    pthread_mutex_unlock(&session->lock);
    cushim_trace_allocated(&(struct trace_memory){tap, device, object->kind, (void *)(uintptr_t)address,
                                                  object->level_count * sizeof *levels, .own = levels});
}

void cushim_trace_object_destroyed(uint64_t handle)
{
    pthread_mutex_lock(&session->lock);
    struct own_buffer *buffer = trace_object_in(&session->buffers, handle);
    if (buffer)
        remove_buffer(buffer);
    pthread_mutex_unlock(&session->lock);
}
