/* jobs.c: the calling thread has its CPU already. Any other worker takes one for each job, and then gives it back.
 *
 * Under make -j a CPU is a token from the jobserver, so the last large file of a build gets those that the others have
 * left. Ninja has no jobserver, and make before 4.4 keeps its own from commands that it does not take for a make. Then
 * a CPU is free if the system has fewer threads to run than it has CPUs. */
#include "emu/lower/jobs.h"

#include "emu/lower/crash.h"
#include "emu/lower/ir/support.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { IDLE_POLL_MILLISECONDS = 50, STACK_BYTES = 32 * 1024 * 1024 };

struct pool {
    job_function *run;
    void *data;
    size_t count;
    atomic_size_t next;
    unsigned workers;                /* at most */
    int jobserver;                   /* or -1 */
    int finished;                    /* readable once every job has been taken */
    atomic_int tokens[MOST_WORKERS]; /* each one's byte with HELD added, or 0 */
};

enum { HELD = 1 << CHAR_BIT };

/* For a failure, which ends the process from any thread or from a signal's handler. */
static struct pool *_Atomic running_pool;

struct worker {
    struct pool *pool;
    unsigned number;
    pthread_t thread;
};

static const char *last_value(const char *flags, const char *option)
{
    const char *value = NULL;
    for (const char *at = flags; (at = strstr(at, option));)
        value = at += strlen(option);
    return value;
}

/* If make has closed its descriptors, their numbers may by now stand for something else. */
static bool are_one_pipe(int reader, int writer)
{
    struct stat a, b;
    return fstat(reader, &a) == 0 && fstat(writer, &b) == 0 && S_ISFIFO(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* A pipe is opened anew as well, since not waiting is a mode that all copies of a descriptor share. */
static int open_jobserver(const char *flags)
{
    const char *value = last_value(flags, "--jobserver-auth="), *path = NULL;
    if (!value)
        return -1;
    char *comma = NULL;
    int reader = (int)strtol(value, &comma, 10);
    if (starts_with(value, "fifo:"))
        path = format_string("%.*s", (int)(strcspn(value, " ") - strlen("fifo:")), value + strlen("fifo:"));
    else if (*comma == ',' && are_one_pipe(reader, (int)strtol(comma + 1, NULL, 10)))
        path = format_string("/proc/self/fd/%d", reader);
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISFIFO(status.st_mode) ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                                                                        : -1;
}

/* The count of running threads includes the one that asks. */
static bool is_a_cpu_idle(void)
{
    char text[128] = "";
    FILE *file = fopen("/proc/loadavg", "re");
    if (!file)
        return false;
    char *slash = fgets(text, sizeof text, file) ? strchr(text, '/') : NULL;
    fclose(file);
    if (slash)
        *slash = '\0';
    const char *running = slash ? strrchr(text, ' ') : NULL;
    return running && strtol(running, NULL, 10) <= sysconf(_SC_NPROCESSORS_ONLN);
}

/* Fails once there is no job left to use it for. */
static bool take_cpu(struct pool *pool, unsigned worker)
{
    struct pollfd events[] = {{pool->finished, POLLIN, 0}, {pool->jobserver, POLLIN, 0}};
    for (unsigned char token; atomic_load(&pool->next) < pool->count;) {
        if (pool->jobserver < 0 && is_a_cpu_idle())
            return true;
        if (pool->jobserver >= 0 && read(pool->jobserver, &token, 1) == 1) {
            pool->tokens[worker] = HELD | token;
            return true;
        }
        poll(events, COUNT_OF(events), pool->jobserver >= 0 ? -1 : IDLE_POLL_MILLISECONDS);
    }
    return false;
}

static bool give_back_cpu(struct pool *pool, unsigned worker)
{
    int held = atomic_exchange(&pool->tokens[worker], 0);
    return !held || write(pool->jobserver, &(unsigned char){(unsigned char)held}, 1) == 1;
}

static void give_back_all_cpus(void)
{
    struct pool *pool = running_pool;
    if (!pool)
        return;
    pool->next = pool->count;
    for (unsigned worker = 0; worker < pool->workers; worker++)
        give_back_cpu(pool, worker);
}

static bool run_next_job(struct pool *pool, unsigned worker)
{
    size_t job = atomic_fetch_add(&pool->next, 1);
    if (job < pool->count)
        pool->run(pool->data, job, worker);
    return job < pool->count;
}

static void *work(void *argument);

static bool start_worker(struct worker *worker)
{
    if (worker->number >= worker->pool->workers)
        return false;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool has_started = pthread_create(&worker->thread, &attributes, work, worker) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

/* A worker starts the next once it has found a CPU itself, so a busy machine gets only one that waits. */
static void *work(void *argument)
{
    const struct worker *self = argument;
    struct pool *pool = self->pool;
    struct worker next = {.pool = pool, .number = self->number + 1};
    bool has_next = false;
    add_signal_stack();
    while (take_cpu(pool, self->number)) {
        has_next = has_next || start_worker(&next);
        run_next_job(pool, self->number);
        if (!give_back_cpu(pool, self->number))
            break;
    }
    if (has_next)
        pthread_join(next.thread, NULL);
    return NULL;
}

static unsigned most_workers(const char *flags, size_t jobs)
{
    const char *limit = last_value(format_string(" %s ", flags), " -j");
    cpu_set_t cpus;
    if ((limit && starts_with(limit, "1 ")) || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        return 1;
    size_t workers = CPU_COUNT(&cpus) < MOST_WORKERS ? CPU_COUNT(&cpus) : MOST_WORKERS;
    return (unsigned)(jobs < workers ? jobs : workers);
}

void run_jobs(size_t count, job_function *run, void *data)
{
    const char *flags = getenv("MAKEFLAGS") ? getenv("MAKEFLAGS") : "";
    struct pool pool = {
        .run = run,
        .data = data,
        .count = count,
        .next = 1,
        .workers = most_workers(flags, count),
        .jobserver = open_jobserver(flags),
        .finished = eventfd(0, EFD_CLOEXEC),
    };
    running_pool = &pool;
    at_quick_exit(give_back_all_cpus);
    struct worker helper = {.pool = &pool, .number = 1};
    bool has_helper = pool.finished >= 0 && start_worker(&helper);
    run(data, 0, 0);
    while (run_next_job(&pool, 0))
        continue;
    if (has_helper) {
        eventfd_write(pool.finished, 1);
        pthread_join(helper.thread, NULL);
    }
    running_pool = NULL;
    close(pool.finished);
    close(pool.jobserver);
}
