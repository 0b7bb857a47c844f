/* attach.c: joins the program to the tool, and loads the tracer that the tool names. */
#include "runtime/trace/tap/tap.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct tracer *cushim_tracer;

static struct trace_mailbox *open_mailbox(const char *folder)
{
    char *path = cushim_trace_scratch_path(folder, TRACE_MAILBOX_FILE);
    int file = open(path, O_RDWR | O_CLOEXEC);
    free(path);
    struct trace_mailbox *mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mailbox == MAP_FAILED) {
        fputs("cushim: error: " TRACE_FOLDER_VARIABLE " is for cushim record and cushim verify to set\n", stderr);
        _exit(TRACE_COULD_NOT_COMPARE);
    }
    close(file);
    if (mailbox->protocol != TRACE_MAILBOX_PROTOCOL)
        cushim_trace_fail(mailbox, "the program was built by another version of cushim; build it again");
    return mailbox;
}

static void load_tracer(void)
{
    /* The variable leads to code that is run, so a set-user-ID program must ignore it. */
    const char *folder = secure_getenv(TRACE_FOLDER_VARIABLE);
    if (!folder || !*folder)
        return;
    struct trace_mailbox *mailbox = open_mailbox(folder);
    cushim_trace_report_memory_to(mailbox);
    /* The tracer would get a second C library, with a heap and streams of its own. */
    if (!dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD))
        cushim_trace_fail(mailbox, "a program linked with -static cannot load the tracer; link it without");
    void *library = dlopen(mailbox->tracer, RTLD_NOW | RTLD_LOCAL);
    __typeof__(cushim_tracer_create) *create = library ? dlsym(library, TRACER_ENTRY) : NULL;
    if (!create)
        cushim_trace_fail(mailbox,
                          "the program cannot load the tracer; if it is for another CPU, trace it with a cushim that "
                          "runs on that CPU (%s)",
                          dlerror());
    cushim_tracer = create(mailbox);
    mailbox->attached = true;
}

bool cushim_trace_attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_tracer);
    return cushim_tracer != NULL;
}

void cushim_trace_add_argument(struct trace_launch *launch, const void *value, size_t size)
{
    struct trace_bytes *arguments = &launch->call.arguments;
    unsigned char *data = trace_allocated(realloc((void *)arguments->data, arguments->size + size + 1));
    memcpy(data + arguments->size, value, size);
    *arguments = (struct trace_bytes){data, arguments->size + size};
    APPEND(&launch->call.argument_sizes, size);
}

static void exiting(void)
{
    TRACER(exiting);
}

/* The handler is registered late, so that it runs before those of the back end. */
void cushim_trace_end(struct trace_launch *launch, bool is_submitted)
{
    static atomic_flag is_registered = ATOMIC_FLAG_INIT;
    if (TRACER(end, launch, is_submitted) && !atomic_flag_test_and_set(&is_registered))
        atexit(exiting);
}
