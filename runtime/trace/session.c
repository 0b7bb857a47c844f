/* session.c: joins the program to the tool, keeps the table of its buffers, and runs its launches one at a time.
 *
 * The lock is not held while a kernel runs: a back end may free memory from the very thread that must run it. */
#include "runtime/trace/session.h"

#include "runtime/trace/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct trace_session cushim_trace_session;

static struct trace_session *const session = &cushim_trace_session;
static const struct trace_mode *mode;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t launch_ended = PTHREAD_COND_INITIALIZER;
static bool launching;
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
    mode = session->mailbox->verifying ? &cushim_trace_verifier : &cushim_trace_recorder;
}

bool cushim_trace_attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_mailbox);
    return mode != NULL;
}

/* Buffers */

static void copy(const struct own_buffer *buffer, void *to, const void *from, size_t size)
{
    if (!buffer->memory.tap->copy(&buffer->memory, to, from, size))
        cushim_trace_fail("cannot reach the program's %s memory at %p", cushim_trace_kind_name(buffer->memory.kind),
                          buffer->memory.address);
}

bool cushim_trace_fetch(const struct own_buffer *buffer, uint64_t offset, void *to, size_t size)
{
    if (!buffer->freed)
        copy(buffer, to, (char *)buffer->memory.address + offset, size);
    return !buffer->freed;
}

void cushim_trace_store(const struct own_buffer *buffer, uint64_t offset, const void *from, size_t size)
{
    if (!buffer->freed)
        copy(buffer, (char *)buffer->memory.address + offset, from, size);
}

static void release(struct own_buffer *buffer)
{
    if (buffer->state && session->mailbox->owner == getpid())
        mode->forget(buffer);
    free(buffer);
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
    if (launching)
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

    pthread_mutex_lock(&lock);
    /* Whatever was here has been freed by some way that no tap sees, or is the same variable in another module. */
    struct own_buffer *old = cushim_trace_span_at(&session->buffers, buffer->span.address);
    if (old)
        remove_buffer(old);
    cushim_trace_span_insert(&session->buffers, &buffer->span);
    if (memory->kind == TRACE_VARIABLE)
        TRACE_APPEND(session->variables, session->variable_count, buffer);
    if (!cushim_trace_is_mapped(&cushim_trace_own_mappings, buffer->span.address + memory->size))
        cushim_trace_mappings_may_grow();
    pthread_mutex_unlock(&lock);
}

void cushim_trace_freeing(const void *address)
{
    pthread_mutex_lock(&lock);
    struct own_buffer *buffer = cushim_trace_span_at(&session->buffers, (uintptr_t)address);
    if (buffer && buffer->memory.address == address && buffer->memory.kind != TRACE_VARIABLE)
        remove_buffer(buffer);
    pthread_mutex_unlock(&lock);
}

void cushim_trace_forget_variables(const struct trace_tap *tap)
{
    pthread_mutex_lock(&lock);
    for (size_t i = session->variable_count; i-- > 0;)
        if (session->variables[i]->memory.tap == tap)
            remove_buffer(session->variables[i]);
    pthread_mutex_unlock(&lock);
}

void cushim_trace_forget_device(const struct trace_tap *tap, int device)
{
    cushim_trace_forget_variables(tap);
    pthread_mutex_lock(&lock);
    struct own_buffer *buffer;
    for (uint64_t address = 0; (buffer = cushim_trace_span_above(&session->buffers, address));) {
        address = buffer->span.address;
        if (buffer->memory.tap == tap && buffer->memory.device == device)
            remove_buffer(buffer);
    }
    pthread_mutex_unlock(&lock);
}

/* Launches */

void cushim_trace_add_argument(struct trace_launch *launch, const void *value, size_t size)
{
    struct trace_bytes *arguments = &launch->call.arguments;
    unsigned char *data = cushim_trace_allocated_or_fail(realloc((void *)arguments->data, arguments->size + size + 1));
    memcpy(data + arguments->size, value, size);
    *arguments = (struct trace_bytes){data, arguments->size + size};
    TRACE_APPEND(launch->call.argument_sizes.values, launch->call.argument_sizes.count, size);
}

static void claim(const struct trace_launch *launch)
{
    struct trace_mailbox *mailbox = session->mailbox;
    static bool started; /* by this copy of the tracer; a shared library may hold another */
    int owner = 0;
    if (atomic_compare_exchange_strong(&mailbox->owner, &owner, getpid())) {
        snprintf(mailbox->backend, sizeof mailbox->backend, "%s", launch->tap->backend);
        launch->tap->describe(launch, mailbox->device, sizeof mailbox->device);
        mode->start();
        started = true;
    } else if (owner != getpid()) {
        cushim_trace_fail("more than one process launches kernels; trace each by itself");
    } else if (!started) {
        cushim_trace_fail("more than one copy of the runtime launches kernels; link the program with one");
    }
}

/* Returns false if the time ran out. */
static bool wait_for_a_launch(double seconds)
{
    const long billion = 1000000000;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long long nanoseconds = deadline.tv_nsec + (long long)(seconds * (double)billion);
    deadline.tv_sec += nanoseconds / billion;
    deadline.tv_nsec = nanoseconds % billion;
    return pthread_cond_timedwait(&launch_ended, &lock, &deadline) == 0;
}

static void wait_for_turn(const struct trace_launch *launch)
{
    for (;;) {
        while (launching)
            pthread_cond_wait(&launch_ended, &lock);
        uint64_t launches = session->mailbox->launches;
        double seconds = mode->patience ? mode->patience(launch) : 0;
        if (seconds <= 0 || (!wait_for_a_launch(seconds) && !launching && launches == session->mailbox->launches))
            return;
    }
}

void cushim_trace_begin(const struct trace_launch *launch)
{
    pthread_mutex_lock(&lock);
    claim(launch);
    wait_for_turn(launch);
    launching = true;
    mode->begin(launch);
    pthread_mutex_unlock(&lock);
}

void cushim_trace_end(struct trace_launch *launch, enum trace_outcome outcome)
{
    pthread_mutex_lock(&lock);
    bool counts = mode->end(launch, outcome);
    session->mailbox->launches += counts;
    launching = false;
    while (freed_count)
        release(freed_meanwhile[--freed_count]);
    pthread_cond_broadcast(&launch_ended);
    pthread_mutex_unlock(&lock);
    free((void *)launch->call.arguments.data);
    free(launch->call.argument_sizes.values);
}
