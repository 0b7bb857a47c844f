/* trace_format.c: what is written reads back, damage is always noticed, and no file upsets the reader.
 *
 * It is built with AddressSanitizer where the compiler has it. An argument gives the number of fuzzed files. */
#include "runtime/trace/format/codec.h"
#include "runtime/trace/format/file.h"
#include "runtime/trace/format/names.h"
#include "runtime/trace/format/reader.h"
#include "runtime/trace/format/writer.h"

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Where the libraries' headers are at hand, they must agree with our declarations. */
#if __has_include(<zlib.h>) && __has_include(<zstd.h>)
#include <zlib.h>
#include <zstd.h>
#else
int compress(unsigned char *to, unsigned long *room, const unsigned char *from, unsigned long size);
#endif

enum { BUFFER_BYTES = 5000, ROOM = 4096, FUZZED_FILES = 30000 };

struct image {
    unsigned char bytes[ROOM];
    size_t size;
};

static int file;
static char path[64];
static unsigned char contents[BUFFER_BYTES];
static struct trace_reader reader;

static void put(struct trace_writer *writer, struct trace_record record)
{
    assert(cushim_trace_write(writer, &record));
}

static void put_data(struct trace_writer *writer, enum trace_codec codec, size_t size)
{
    unsigned char room[BUFFER_BYTES];
    struct trace_bytes plain = {contents, size}, packed = {room, sizeof room};
    if (codec == TRACE_ZLIB)
        assert(compress(room, &packed.size, contents, size) == 0);
    else
        packed.size = cushim_trace_pack(plain, room);
    put(writer, (struct trace_record){TRACE_DATA, .data = {1, 0, size, codec, codec ? packed : plain}});
}

/* One of each record, and of each codec. */
static struct image write_sample(uint32_t extra_type)
{
    uint64_t sizes[] = {8, 4}, buffers[] = {1}, mappings[] = {UINT64_C(1) << 40, UINT64_MAX};
    struct trace_call call = {{{3, 2, 1}, {256, 1, 1}, 64}, {sizes, .count = 2}, {contents, 12}};
    struct trace_writer writer = {.file = file};
    assert(ftruncate(file, 0) == 0 && cushim_trace_write_header(&writer));
    put(&writer, (struct trace_record){TRACE_ORIGIN, .origin = {"cushim", "sample", "emu", "none", TRACE_REVISION}});
    put(&writer,
        (struct trace_record){TRACE_BUFFER, .buffer = {TRACE_VARIABLE, 1 << 20, BUFFER_BYTES, 0, "_ZL5table"}});
    put(&writer, (struct trace_record){TRACE_MAPPINGS, .mappings = {mappings, .count = 2}});
    put(&writer, (struct trace_record){.type = extra_type});
    put_data(&writer, TRACE_STORED, 20);
    put_data(&writer, TRACE_ZLIB, BUFFER_BYTES);
    put(&writer, (struct trace_record){TRACE_KERNEL, .kernel = {"_ZN4blas5scaleIfEEvPT_i"}});
    put(&writer,
        (struct trace_record){TRACE_LAUNCH, .launch = {TRACE_KERNEL_LAUNCH, 1, 1, call, {buffers, .count = 1}}});
    put_data(&writer, TRACE_ZSTD, BUFFER_BYTES);
    put(&writer, (struct trace_record){.type = TRACE_DONE});
    put(&writer, (struct trace_record){TRACE_FREE, .free = {1}});
    put(&writer, (struct trace_record){TRACE_END, .end = {1, 0, 0}});
    struct image image = {.size = writer.position.offset};
    assert(image.size < ROOM / 2 && cushim_trace_read_at(file, 0, image.bytes, image.size));
    return image;
}

/* Touches all that a record promises, as its users do. */
static bool use(const struct trace_record *record, bool is_sample)
{
    static unsigned char window[TRACE_WINDOW_BYTES];
    if (record->type == TRACE_DATA) {
        assert(record->data.offset + record->data.size <= reader.buffer_sizes.items[record->data.buffer - 1]);
        if (!cushim_trace_read_data(&reader, record, window))
            return false;
        assert(!is_sample || memcmp(window, contents, record->data.size) == 0);
    } else if (record->type == TRACE_LAUNCH) {
        const struct trace_call *call = &record->launch.call;
        struct declared_parameter parameters[4];
        char *name = cushim_trace_plain_name(cushim_trace_kernel_name(&reader, record));
        cushim_trace_declared_parameters(cushim_trace_kernel_name(&reader, record), parameters, 4);
        bool is_named = cushim_trace_names_match(name, "scale<float>");
        free(name);
        bool has_arguments =
            cushim_trace_hash(call->arguments.data, call->arguments.size) == cushim_trace_hash(contents, 12);
        assert(!is_sample || (is_named && has_arguments && call->geometry.grid[1] == 2 &&
                              call->argument_sizes.items[1] == 4 && record->launch.buffers.items[0] == 1));
    }
    return true;
}

static bool reads(const struct image *image, bool is_sample)
{
    assert(ftruncate(file, 0) == 0 && cushim_trace_write_at(file, 0, image->bytes, image->size));
    bool sound = cushim_trace_open(&reader, path), ended = false;
    for (struct trace_record record; sound && !ended; cushim_trace_release(&record)) {
        sound = cushim_trace_read(&reader, &record) && use(&record, is_sample);
        ended = record.type == TRACE_END;
    }
    assert(sound || reader.problem[0]);
    cushim_trace_close(&reader);
    return sound;
}

static bool is_refused(const struct image *image, const char *why)
{
    return !reads(image, false) && strstr(reader.problem, why);
}

static void test_damage(const struct image *sample)
{
    for (size_t at = 0; at < sample->size; at++) {
        struct image image = *sample;
        image.size = at;
        assert(is_refused(&image, at < TRACE_MAGIC_BYTES ? "not a cushim trace" : "cut short"));
        image = *sample;
        image.bytes[at] ^= 1 << at % 8;
        assert(!reads(&image, false));
    }
    struct image longer = *sample;
    longer.size++;
    assert(is_refused(&longer, "damaged"));
}

static void test_newer(const struct image *sample)
{
    struct image image = *sample;
    image.bytes[TRACE_MAGIC_BYTES] = TRACE_VERSION + 1;
    assert(is_refused(&image, "needs a newer cushim"));
    image = write_sample(TRACE_FIRST_OPTIONAL - 1);
    assert(is_refused(&image, "needs a newer cushim"));
}

/* Lets damage past the checksums, to what lies behind them. */
static void mend_checksums(struct image *image)
{
    uint32_t crc = 0;
    for (size_t at = 0, size = TRACE_HEADER_BYTES - TRACE_CHECKSUM_BYTES;
         at + size + TRACE_CHECKSUM_BYTES <= image->size;) {
        crc = crc32(crc, image->bytes + at, size);
        cushim_trace_put32(image->bytes + at + size, crc);
        at += size + TRACE_CHECKSUM_BYTES;
        size = TRACE_FRAME_BYTES + (size_t)cushim_trace_get32(image->bytes + at + 4);
    }
}

static size_t random_below(size_t limit)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (state >> 33) % limit;
}

static void mutate(struct image *image)
{
    size_t at = random_below(image->size), count = 1 + random_below(image->size - at < 40 ? image->size - at : 40);
    switch (random_below(8)) {
    case 0:
        memset(image->bytes + at, 0xff, count % 11);
        break;
    case 1:
        memmove(image->bytes + at, image->bytes + random_below(image->size), count);
        break;
    case 2:
        memmove(image->bytes + at + count, image->bytes + at, image->size - at);
        image->size += count;
        break;
    case 3:
    case 4:
        image->bytes[at] = (unsigned char)random_below(10);
        break;
    default:
        image->bytes[at] = (unsigned char)random_below(256);
    }
}

static void fuzz(const struct image *sample, unsigned long files)
{
    unsigned long accepted = 0;
    for (unsigned long i = 0; i < files; i++) {
        struct image image = *sample;
        for (size_t changes = 1 + random_below(3); changes > 0; changes--)
            mutate(&image);
        mend_checksums(&image);
        accepted += reads(&image, false);
    }
    printf("%lu of %lu fuzzed files were sound\n", accepted, files);
    assert(accepted > files / 100 && accepted < files / 2);
}

int main(int argc, char **argv)
{
    file = memfd_create("trace", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (size_t i = 0; i < sizeof contents; i++)
        contents[i] = (unsigned char)(i % 7 + 1);

    struct image sample = write_sample(TRACE_FIRST_OPTIONAL + 50);
    assert(reads(&sample, true));
    test_damage(&sample);
    test_newer(&sample);
    fuzz(&sample, argc > 1 ? strtoul(argv[1], NULL, 10) : FUZZED_FILES);
}
