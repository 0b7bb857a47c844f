/* settings.c: tests of the environment variables and of cgroup quotas. */
#include "tests/core/harness.h"

#include "emu/core/os/host.h"
#include "emu/core/os/settings.h"

#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct cushim_settings read_with(const char *name, const char *value)
{
    struct cushim_settings settings;
    char message[256];
    setenv(name, value, true);
    CHECK(cushim_settings_read(&settings, message, sizeof message));
    return settings;
}

TEST(settings_take_units)
{
    CHECK_EQUAL(read_with("CUSHIM_MEMORY", "512m").memory_bytes, 512 * MIB);
    CHECK_EQUAL(read_with("CUSHIM_MEMORY", "1.5GiB").memory_bytes, 1536 * MIB);
    CHECK_EQUAL(read_with("CUSHIM_MEMORY", "2097152").memory_bytes, 2 * MIB);
    CHECK_EQUAL(read_with("CUSHIM_TIMEOUT", "2.5").timeout_nanoseconds, 2500 * MILLISECOND);
    CHECK_EQUAL(read_with("CUSHIM_TIMEOUT", "40ms").timeout_nanoseconds, 40 * MILLISECOND);
    CHECK_EQUAL(read_with("CUSHIM_SEED", "18446744073709551615").seed, UINT64_MAX);
    CHECK_EQUAL(read_with("CUSHIM_DEVICES", "").devices, 1);
}

TEST(bad_settings_are_named)
{
    static const char *const bad[][2] = {
        {"CUSHIM_THREADS", "0"},   {"CUSHIM_THREADS", "-1"},
        {"CUSHIM_THREADS", "1.5"}, {"CUSHIM_THREADS", "two"},
        {"CUSHIM_DEVICES", "17"},  {"CUSHIM_MEMORY", "8X"},
        {"CUSHIM_MEMORY", "100"},  {"CUSHIM_MEMORY", "99999999999T"},
        {"CUSHIM_TIMEOUT", "1e9"}, {"CUSHIM_SEED", "18446744073709551616"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        struct cushim_settings settings;
        char message[256];
        setenv(bad[i][0], bad[i][1], true);
        CHECK(!cushim_settings_read(&settings, message, sizeof message));
        CHECK(strstr(message, bad[i][0]) && strstr(message, bad[i][1]));
        unsetenv(bad[i][0]);
    }
}

TEST(threads_follow_affinity)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK_EQUAL(sched_setaffinity(0, sizeof one, &one), 0);
    CHECK_EQUAL(read_with("CUSHIM_THREADS", "").threads, 1);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static uint64_t quota_of(const char *membership)
{
    write_file("membership", membership);
    return cushim_host_cpu_quota("membership", ".");
}

TEST(quota_is_the_tightest_of_a_cgroups_ancestors)
{
    /* A folder has no text. */
    static const char *const tree[][2] = {
        {"a", NULL},
        {"a/cpu.max", "250000 100000\n"},
        {"a/b", NULL},
        {"a/b/cpu.max", "max 100000\n"},
        {"cpu,cpuacct", NULL},
        {"cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
        {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
        {"membership", ""},
    };
    char root[] = "cgroups-XXXXXX";
    CHECK(mkdtemp(root) && chdir(root) == 0);
    size_t count = sizeof tree / sizeof *tree;
    for (size_t i = 0; i < count; i++)
        if (tree[i][1])
            write_file(tree[i][0], tree[i][1]);
        else
            CHECK_EQUAL(mkdir(tree[i][0], 0700), 0);

    CHECK_EQUAL(quota_of("0::/a/b\n"), 3);
    CHECK_EQUAL(quota_of("0::/\n"), UINT64_MAX);
    /* A container sees its own group at the mount's root, whatever the path says. */
    CHECK_EQUAL(quota_of("5:memory:/x\n4:cpu,cpuacct:/docker/x\n"), 1);
    CHECK_EQUAL(quota_of("nonsense\n"), UINT64_MAX);

    while (count--)
        remove(tree[count][0]);
    CHECK(chdir("..") == 0 && rmdir(root) == 0);
}
