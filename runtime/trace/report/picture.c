/* picture.c: finds a buffer's rows, and draws its differences as text or as an image. */
#include "emu/support/arithmetic.h"
#include "runtime/trace/report/finding.h"

enum { IMAGE_SIDE = 1024, TEXT_WIDTH = 64, TEXT_HEIGHT = 16, MOST_PIXEL_BYTES = 32, MOST_EXTENTS = 16 };

struct extents {
    uint64_t each[MOST_EXTENTS];
    size_t count;
};

/* What the width or the height may be: an int argument, or the launch's own extent. */
static struct extents possible_extents(const struct trace_call *call, int axis)
{
    struct extents extents = {0};
    const unsigned char *argument = call->arguments.data;
    for (size_t i = 0; i < call->argument_sizes.count; argument += call->argument_sizes.items[i++])
        if (call->argument_sizes.items[i] == 4 && cushim_trace_get32(argument) > 1 && extents.count < MOST_EXTENTS - 1)
            extents.each[extents.count++] = cushim_trace_get32(argument);
    extents.each[extents.count++] = call->geometry.grid[axis] * call->geometry.block[axis];
    return extents;
}

static int fit(const struct trace_geometry *geometry, int axis, uint64_t extent)
{
    return (extent + geometry->block[axis] - 1) / geometry->block[axis] == geometry->grid[axis];
}

/* Takes the width and height that fill the buffer with small pixels, and best fit the grid. */
static uint64_t guess_row_bytes(uint64_t buffer_bytes, unsigned element_bytes, const struct trace_call *call)
{
    if (call->geometry.grid[1] * call->geometry.block[1] < 2)
        return 0;
    struct extents widths = possible_extents(call, 0), heights = possible_extents(call, 1);
    uint64_t row_bytes = 0;
    int best = -1;
    for (size_t w = 0; w < widths.count; w++) {
        for (size_t h = 0; h < heights.count; h++) {
            uint64_t row = buffer_bytes / heights.each[h], pixel = row / widths.each[w];
            if (pixel * widths.each[w] * heights.each[h] != buffer_bytes || pixel % element_bytes ||
                pixel > MOST_PIXEL_BYTES)
                continue;
            int score = 2 * (pixel == element_bytes) + fit(&call->geometry, 0, widths.each[w]) +
                        fit(&call->geometry, 1, heights.each[h]);
            if (score > best) {
                best = score;
                row_bytes = row;
            }
        }
    }
    return row_bytes;
}

struct picture *cushim_trace_picture(uint64_t buffer_bytes, uint64_t row_bytes, unsigned element_bytes,
                                     const struct trace_call *call)
{
    if (!row_bytes)
        row_bytes = guess_row_bytes(buffer_bytes, element_bytes, call);
    if (row_bytes < element_bytes || row_bytes >= buffer_bytes)
        return NULL;
    uint64_t columns = (row_bytes + element_bytes - 1) / element_bytes,
             rows = (buffer_bytes + row_bytes - 1) / row_bytes;
    uint64_t width = smaller(columns, IMAGE_SIDE), height = smaller(rows, IMAGE_SIDE);
    struct picture *picture = calloc(1, sizeof *picture + width * height);
    if (picture)
        *picture = (struct picture){row_bytes, element_bytes, columns, rows, width, height};
    return picture;
}

void cushim_trace_mark_picture(struct picture *picture, uint64_t offset)
{
    uint64_t x = offset % picture->row_bytes / picture->element_bytes * picture->width / picture->columns;
    uint64_t y = offset / picture->row_bytes * picture->height / picture->rows;
    picture->differs[y * picture->width + x] = UINT8_MAX;
}

void cushim_trace_draw_picture(FILE *out, const struct picture *picture, const char *before, const char *after,
                               const char *between)
{
    uint64_t width = smaller(picture->width, TEXT_WIDTH), height = smaller(picture->height, TEXT_HEIGHT);
    bool differs[TEXT_HEIGHT][TEXT_WIDTH] = {{false}};
    for (uint64_t y = 0; y < picture->height; y++)
        for (uint64_t x = 0; x < picture->width; x++)
            if (picture->differs[y * picture->width + x])
                differs[y * height / picture->height][x * width / picture->width] = true;
    for (uint64_t y = 0; y < height; y++) {
        fprintf(out, "%s%s", y ? between : "", before);
        for (uint64_t x = 0; x < width; x++)
            fputc(differs[y][x] ? '#' : '.', out);
        fputs(after, out);
    }
}

bool cushim_trace_save_picture(const struct picture *picture, const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    fprintf(file, "P5\n%u %u\n255\n", (unsigned)picture->width, (unsigned)picture->height);
    bool written = fwrite(picture->differs, picture->width, picture->height, file) == picture->height;
    return fclose(file) == 0 && written;
}
