/* emu_twin.c: has `cushim twin` build a twin's shared object, and runs it in a child. */
#include "runtime/trace/tap/emu_twin.h"
#include "emu/core/module/late.h"
#include "runtime/trace/format/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The launch itself has ended, so only a twin that has gone astray takes this long. */
enum { TWIN_SECONDS = 600 };

bool cushim_trace_inside_twin;

struct twin {
    const struct cushim_module *module; /* for whose kernels it serves */
    LIST(const struct cushim_module *) parts;
    size_t own_part;
    char *path; /* null if it could not be built */
};

static char *save_bitcode(const struct cushim_module *module)
{
    static unsigned count;
    char name[32];
    /* A module that was lowered whole from PTX keeps that. */
    snprintf(name, sizeof name, "module-%u.%s", ++count, memcmp(module->bitcode, "BC", 2) == 0 ? "bc" : "ptx");
    int file = cushim_trace_scratch_file(cushim_tracer->mailbox, name);
    if (!cushim_trace_write_at(file, 0, module->bitcode, module->bitcode_bytes))
        TAP_FAIL("cannot write in %s: %s", cushim_tracer->mailbox->folder, strerror(errno));
    close(file);
    return cushim_trace_scratch_path(cushim_tracer->mailbox->folder, name);
}

/* Keeps the first line that it prints. There is no status, since the program may ignore or reap its children. */
static void run_tool(char **words, char *line, size_t size)
{
    int ends[2];
    line[0] = '\0';
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    bool started = posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char piece[512];
    for (ssize_t count; started && (count = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;)
        snprintf(line + strlen(line), size - strlen(line), "%.*s", (int)count, piece);
    line[strcspn(line, "\n")] = '\0';
    close(ends[0]);
    if (started)
        waitpid(child, NULL, 0);
}

static void build(struct twin *twin)
{
    static unsigned count;
    char name[32];
    snprintf(name, sizeof name, "twin-%u.so", ++count);
    twin->path = cushim_trace_scratch_path(cushim_tracer->mailbox->folder, name);

    char **words = trace_zeroed(twin->parts.count + 4, sizeof *words), **inputs = words + 3;
    words[0] = cushim_tracer->mailbox->tool;
    words[1] = "twin";
    words[2] = twin->path;
    for (size_t i = 0; i < twin->parts.count; i++)
        inputs[i] = save_bitcode(twin->parts.items[i]);
    struct trace_mailbox *mailbox = cushim_tracer->mailbox;
    run_tool(words, mailbox->twin_problem, sizeof mailbox->twin_problem);
    for (size_t i = 0; i < twin->parts.count; i++)
        free(inputs[i]);
    free(words);

    if (access(twin->path, R_OK) == 0) {
        mailbox->twin_problem[0] = '\0';
    } else {
        free(twin->path);
        twin->path = NULL;
    }
}

/* Device code that was compiled with -rdc may call into other modules. */
static void build_with_all_modules(struct twin *twin)
{
    twin->parts.count = 0;
    const struct cushim_module *module;
    for (size_t i = 0; (module = cushim_module_at(i)); i++) {
        if (module == twin->module)
            twin->own_part = twin->parts.count;
        if (module->bitcode)
            APPEND(&twin->parts, module);
    }
    if (twin->parts.count > 1)
        build(twin);
}

static atomic_bool any_was_unloaded;

/* It may be a part of any twin, and another module may take its address. */
static void note_unloading(const struct cushim_module *module)
{
    (void)module;
    any_was_unloaded = true;
}

static const struct twin *twin_of(const struct cushim_module *module)
{
    static struct cushim_unload_watcher watcher = {.forget = note_unloading};
    static LIST(struct twin) twins;
    cushim_module_watch(&watcher);
    if (atomic_exchange(&any_was_unloaded, false))
        for (size_t i = 0; i < twins.count; i++)
            twins.items[i].module = NULL;
    for (size_t i = 0; i < twins.count; i++)
        if (twins.items[i].module == module)
            return &twins.items[i];
    APPEND(&twins, (struct twin){.module = module});
    struct twin *twin = &twins.items[twins.count - 1];
    APPEND(&twin->parts, module);
    build(twin);
    if (!twin->path)
        build_with_all_modules(twin);
    return twin;
}

static const struct twin *twin_of_late_kernels(void)
{
    static struct twin twin;
    static bool is_built;
    if (!is_built)
        build(&twin);
    is_built = true;
    return &twin;
}

/* The child must end with its parent, print nothing, and not be traced itself. */
static void isolate(void)
{
    cushim_trace_inside_twin = true;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGALRM, SIG_DFL);
    signal(SIGSEGV, SIG_DFL);
    alarm(TWIN_SECONDS);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    unsetenv(TRACE_FOLDER_VARIABLE);
    /* A twin has a core of its own, to which the program's device memory is the host's. */
    setenv("CUSHIM_HMM", "1", true);
}

static void run_in_child(const struct twin *twin, const struct cushim_grid *grid, struct twin_watch *watch)
{
    void (*run)(const struct twin_request *) = NULL;
    void *library = dlopen(twin->path, RTLD_NOW | RTLD_LOCAL);
    if (library)
        *(void **)&run = dlsym(library, TWIN_ENTRY);
    struct trace_mailbox *mailbox = cushim_tracer->mailbox;
    if (run)
        run(&(struct twin_request){grid, twin->parts.items, twin->parts.count, twin->own_part, watch,
                                   1 + (unsigned)mailbox->wait_seconds});
    else
        snprintf(mailbox->twin_problem, sizeof mailbox->twin_problem, "%s", dlerror());
}

bool cushim_trace_run_twin(const struct trace_launch *launch, struct twin_watch *watch, void (*prepare)(void *data),
                           void *data)
{
    const struct cushim_grid *grid = launch->own;
    const struct cushim_module *module = cushim_kernel_module(grid->kernel);
    const struct twin *twin = grid->kernel->late          ? twin_of_late_kernels()
                              : module && module->bitcode ? twin_of(module)
                                                          : NULL;
    if (!twin || !twin->path)
        return false;
    pid_t child = fork();
    if (child == 0) {
        isolate();
        prepare(data);
        run_in_child(twin, grid, watch);
        _exit(0);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    struct trace_mailbox *mailbox = cushim_tracer->mailbox;
    if (!watch->finished && !mailbox->twin_problem[0])
        snprintf(mailbox->twin_problem, sizeof mailbox->twin_problem, "its launch did not run to the end");
    return watch->finished;
}
