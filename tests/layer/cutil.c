/* cutil.c: the parts of cutil that need no device, from C: files, images, options, comparisons and timers. */
#include <cushim/compat/cutil_arguments.h>
#include <cushim/compat/cutil_compare.h>
#include <cushim/compat/cutil_timers.h>

#include <math.h>
#include <unistd.h>

static int failures;

static void require(int holds, const char *what, int line)
{
    if (!holds)
        failures += fprintf(stderr, "%s:%d: error: %s\n", __FILE__, line, what);
}

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static const char *holding(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return path;
}

static void test_images(const char *path)
{
    unsigned width = 0, height = 0, *integers = NULL;
    float *floats = NULL;
    REQUIRE(cutLoadPGMf(holding(path, "P5\n# a comment, 9\n3 1\n255\n\n3\377"), &floats, &width, &height));
    REQUIRE(width == 3 && height == 1 && floats && floats[0] == 10 / 255.0F && floats[2] == 1);
    REQUIRE(cutSavePGMf(path, (float[]){0.2F, -1, 7, NAN}, 2, 2) && cutLoadPGMi(path, &integers, &width, &height));
    REQUIRE(height == 2 && integers && memcmp(integers, (unsigned[]){51, 0, 255, 0}, 4 * sizeof *integers) == 0);
    cutFree(integers);
    cutFree(floats);

    unsigned char pixels[8], *own = pixels;
    REQUIRE(cutSavePPMub(path, (const unsigned char *)"abcdef", 2, 1) && cutLoadPPM4ub(path, &own, &width, &height));
    REQUIRE(own == pixels && memcmp(pixels, "abc\0def", sizeof pixels) == 0 && cutComparePPM(path, path, 0, 0, 0));

    const char *bad[] = {
        "", "P2 1 1 255 0", "P5 2 2 255 abc", "P5 0 1 255 a", "P5 1 1 65535 ab", "P5 4294967297 1 255 a"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        own = NULL;
        REQUIRE(!cutLoadPGMub(holding(path, bad[i]), &own, &width, &height) && !own);
        cutFree(own);
    }
    REQUIRE(!cutSavePGMub("/dev/full", pixels, 2, 1));
}

static void test_files(const char *path)
{
    const float written[] = {1 / 3.0F, -2e-30F, 7};
    float *read = NULL;
    unsigned count = 0;
    REQUIRE(cutWriteFilef(path, written, 3, 0.5F, 0) && cutReadFilef(path, &read, &count, 0));
    REQUIRE(count == 3 && read && cutComparef(written, read, 3));
    REQUIRE(!cutReadFilef(holding(path, "1 2 3 4"), &read, &count, 0));
    REQUIRE(!cutReadFilef(holding(path, "1 two 3"), &read, &count, 0));
    cutFree(read);

    char *found = cutFindFilePath(strrchr(path, '/') + 1, "/tmp/program");
    REQUIRE(found && strcmp(found, path) == 0 && !cutFindFilePath("no such file", NULL));
    cutFree(found);
}

static void test_options(void)
{
    const char *argv[] = {"-program", "--Size=12", "-sizes=a,bc", "-scale=0.5", "plain", "-quiet", "-n=x"};
    int argc = sizeof argv / sizeof *argv, number = 0;
    float scale = 0;
    char *list[2] = {0};
    unsigned count;
    REQUIRE(cutCheckCmdLineFlag(argc, argv, "quiet") && !cutCheckCmdLineFlag(argc, argv, "qui"));
    REQUIRE(!cutCheckCmdLineFlag(argc, argv, "plain") && !cutCheckCmdLineFlag(argc, argv, "program"));
    REQUIRE(cutGetCmdLineArgumenti(argc, argv, "size", &number) && !cutGetCmdLineArgumenti(argc, argv, "n", &number));
    REQUIRE(number == 12 && cutGetCmdLineArgumentf(argc, argv, "scale", &scale) && scale == 0.5F);
    REQUIRE(cutGetCmdLineArgumentListstr(argc, argv, "sizes", list, &count) && count == 2 && !strcmp(list[1], "bc"));
    cutFree(list[0]);
    cutFree(list[1]);
}

static void test_comparisons(void)
{
    const float reference[] = {3, 4, 0, 0}, near[] = {3, 4, 0.05F, 0}, broken[] = {3, 4, NAN, 0};
    REQUIRE(!cutComparef(reference, near, 4) && cutComparefe(reference, near, 4, 0.06F));
    REQUIRE(!cutComparefe(reference, broken, 4, 1) && !cutCompareL2fe(reference, broken, 4, 1));
    REQUIRE(cutComparefet(reference, near, 4, 0, 0.3F) && !cutComparefet(reference, near, 4, 0, 0.25F));
    REQUIRE(cutCompareL2fe(reference, near, 4, 0.011F) && !cutCompareL2fe(reference, near, 4, 0.009F));
    REQUIRE(cutComparei((int[]){1, 2}, (int[]){1, 3}, 1) && !cutComparei((int[]){1, 2}, (int[]){1, 3}, 2));
}

static void test_timers(void)
{
    unsigned timer = 0, idle = 0;
    REQUIRE(cutCreateTimer(&timer) && cutCreateTimer(&idle) && timer != idle);
    for (int run = 0; run < 2; run++)
        REQUIRE(cutStartTimer(timer) && usleep(2000) == 0 && cutStopTimer(timer));
    REQUIRE(cutGetTimerValue(timer) >= 4 && cutGetAverageTimerValue(timer) == cutGetTimerValue(timer) / 2);
    REQUIRE(cutGetTimerValue(idle) == 0 && cutResetTimer(timer) && cutGetTimerValue(timer) == 0);
    REQUIRE(cutDeleteTimer(timer) && !cutStartTimer(timer) && !cutStartTimer(0));
}

int main(void)
{
    char path[] = "/tmp/cushim-cutil-XXXXXX";
    REQUIRE(close(mkstemp(path)) == 0);
    test_images(path);
    test_files(path);
    unlink(path);
    test_options();
    test_comparisons();
    test_timers();
    return failures != 0;
}
