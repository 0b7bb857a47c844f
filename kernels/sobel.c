/* sobel.c: the reference and the launch for sobel.cu, on a PGM file or on a picture of rings. */
#include "kernels/trial.h"

#include <cushim/compat/cutil_images.h>

static int clamp(int value, int limit)
{
    return value < 0 ? 0 : value < limit ? value : limit - 1;
}

static void reference(unsigned char *edges, const unsigned char *picture, int width, int height)
{
    for (int i = 0; i < width * height; i++) {
        int across = 0, down = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) {
                int pixel = picture[clamp(i / width + dy, height) * width + clamp(i % width + dx, width)];
                across += dx * (dy ? 1 : 2) * pixel;
                down += dy * (dx ? 1 : 2) * pixel;
            }
        edges[i] = (unsigned char)clamp(abs(across) + abs(down), 256);
    }
}

static void draw_rings(struct trial *trial, unsigned char *picture, int width, int height)
{
    for (int i = 0; i < width * height; i++) {
        int x = i % width - width / 2, y = i / width - height / 2;
        picture[i] = (unsigned char)((x * x + y * y) / (4 * width) % 3 * 60 + random_bits(trial) % 8);
    }
}

void run_sobel(struct trial *trial)
{
    unsigned columns = (unsigned)trial_size(trial, NULL, 70, 1000, 8000), rows = columns * 3 / 4;
    unsigned char *loaded = NULL;
    if (trial->options->image && !cutLoadPGMub(trial->options->image, &loaded, &columns, &rows)) {
        trial_fail(trial, "cannot read the image");
        return;
    }
    int width = (int)columns, height = (int)rows;
    trial_describe(trial, "%d x %d pixels", width, height);
    struct buffer picture = trial_buffer(trial, width * height, 1), edges = trial_buffer(trial, width * height, 1);
    if (loaded)
        memcpy(picture.host, loaded, picture.bytes);
    else
        draw_rings(trial, picture.host, width, height);
    free(loaded);
    trial_upload(trial, picture);
    reference(edges.host, picture.host, width, height);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(tiles_for(width, height, TILE), square_block);
        trial_launch(trial, "sobel", (void *[]){&edges.device, &picture.device, &width, &height});
    }
    const unsigned char *found = trial_compare_exactly(trial, edges);
    const char *path = trial_picture_path(trial, "sobel.pgm");
    if (path && !cutSavePGMub(path, found, columns, rows))
        trial_fail(trial, "cannot write the picture");
}
