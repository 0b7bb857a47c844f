/* transpose.c: the reference and the launch for transpose.cu. */
#include "kernels/trial.h"

static void reference(float *to, const float *from, int width, int height)
{
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            to[x * height + y] = from[y * width + x];
}

void run_transpose(struct trial *trial)
{
    int width = trial_size(trial, NULL, 50, 1200, 8200), height = width * 3 / 4;
    trial_describe(trial, "%d x %d floats", width, height);
    struct buffer from = random_floats(trial, width * height), to = trial_buffer(trial, width * height, sizeof(float));
    reference(to.host, from.host, width, height);

    while (trial_repeat(trial)) {
        cushim_dim3 block = {TRANSPOSE_TILE, TRANSPOSE_ROWS, 1};
        __set_CUDAConfig(tiles_for(width, height, TRANSPOSE_TILE), block);
        trial_launch(trial, "transpose", (void *[]){&to.device, &from.device, &width, &height});
    }
    trial_compare_exactly(trial, to);
}
