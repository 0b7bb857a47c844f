/* harness.c: runs every test, or those named on the command line. */
#include "tests/core/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a hang comes near it. */
enum { SECONDS_ALLOWED = 60 };

static struct test *tests;
static struct test **last_link = &tests;

void add_test(struct test *test)
{
    *last_link = test;
    last_link = &test->next;
}

void check_equal(uint64_t found, uint64_t wanted, const char *text, const char *file, int line)
{
    if (found == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %" PRIu64 ", not %" PRIu64 "\n", file, line, text, found, wanted);
    _exit(1);
}

struct call {
    kernel_body *body;
    void *data;
};

static void run_call(const void *parameters)
{
    const struct call *call = parameters;
    call->body(call->data);
}

struct cushim_grid make_grid(uint32_t flags, uint32_t blocks, uint32_t threads)
{
#define KERNEL(bits)                                                                                                   \
    {.name = "_Z4testPv", .run_thread = run_call, .parameter_bytes = sizeof(struct call), .flags = (bits)}
    static const struct cushim_kernel kernels[] = {KERNEL(PLAIN), KERNEL(SWITCHING), KERNEL(POLLING), KERNEL(PORTABLE),
                                                   KERNEL(CUSHIM_KERNEL_FLUSHES)};
#undef KERNEL
    const struct cushim_kernel *kernel = kernels;
    while (kernel->flags != flags)
        kernel++;
    return (struct cushim_grid){
        .kernel = kernel, .size = {blocks, 1, 1}, .block_size = {threads, 1, 1}, .dynamic_shared_bytes = KIB};
}

void submit(struct cushim_queue *queue, struct cushim_grid grid, kernel_body *body, void *data)
{
    const struct call call = {body, data};
    grid.parameters = &call;
    CHECK(cushim_queue_launch(queue, &grid));
}

enum cushim_fault run_kernel(uint32_t flags, uint32_t blocks, uint32_t threads, kernel_body *body, void *data)
{
    submit(PRIMARY, make_grid(flags, blocks, threads), body, data);
    return cushim_queue_wait(PRIMARY);
}

void count_thread(void *counter)
{
    atomic_fetch_add((atomic_uint *)counter, 1);
}

void spin_until_set(void *flag)
{
    static const struct cushim_place place = {"spin.cu", .line = 7};
    cushim_current_thread->place = &place;
    while (!atomic_load((atomic_uint *)flag))
        cushim_spin();
}

uint64_t process_status(const char *field)
{
    FILE *file = fopen("/proc/self/status", "r");
    CHECK(file);
    char line[256];
    uint64_t value = 0;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0)
            value = strtoull(line + strlen(field) + 1, NULL, 10);
    fclose(file);
    return value;
}

__attribute__((noreturn)) static void become_test(const struct test *test, int output)
{
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(SECONDS_ALLOWED);
    static const char *const settings[] = {"CUSHIM_DEVICES", "CUSHIM_MEMORY", "CUSHIM_TIMEOUT", "CUSHIM_SEED"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        unsetenv(settings[i]);
    setenv("CUSHIM_THREADS", "3", true);
    test->run();
    exit(0);
}

static bool passes(const struct test *test)
{
    FILE *output = tmpfile();
    CHECK(output);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become_test(test, fileno(output));
    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    static char said[1 << 16];
    CHECK_EQUAL(fseek(output, 0, SEEK_SET), 0);
    said[fread(said, 1, sizeof said - 1, output)] = '\0';
    fclose(output);
    if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED) {
        printf("skip %s\n", test->name);
        return true;
    }
    bool ended_well = test->dies_of ? WIFSIGNALED(status) && WTERMSIG(status) == test->dies_of : status == 0;
    bool is_right = ended_well && (test->says ? strstr(said, test->says) != NULL : !said[0] || test->dies_of);
    printf("%s %s\n", is_right ? "pass" : "FAIL", test->name);
    if (!is_right)
        printf("  status 0x%x; it should say \"%s\", and said:\n%s\n", status, test->says ? test->says : "", said);
    return is_right;
}

static bool is_wanted(const struct test *test, char **names)
{
    if (CUSHIM_IS_SANITIZED && test->unsanitized)
        return false;
    bool is_named = !*names;
    for (; *names; names++)
        is_named |= strcmp(*names, test->name) == 0;
    return is_named;
}

int main(int argc, char **argv)
{
    (void)argc;
    unsigned run = 0;
    unsigned failed = 0;
    for (const struct test *test = tests; test; test = test->next) {
        if (is_wanted(test, argv + 1)) {
            run++;
            failed += !passes(test);
        }
    }
    printf("%u of %u failed\n", failed, run);
    return failed || !run;
}
