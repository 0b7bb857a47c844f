/* matmul.c: the reference and the launch for matmul.cu. */
#include "kernels/trial.h"

static void reference(float *product, const float *left, const float *right, int size)
{
    for (int row = 0; row < size; row++)
        for (int k = 0; k < size; k++)
            for (int column = 0; column < size; column++)
                product[row * size + column] += left[row * size + k] * right[k * size + column];
}

void run_matmul(struct trial *trial)
{
    int size = trial_size(trial, NULL, 35, 250, 1500);
    trial_describe(trial, "%d x %d floats", size, size);
    struct buffer left = random_floats(trial, size * size), right = random_floats(trial, size * size);
    struct buffer product = trial_buffer(trial, size * size, sizeof(float));
    reference(product.host, left.host, right.host, size);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(tiles_for(size, size, TILE), square_block);
        trial_launch(trial, "matmul", (void *[]){&product.device, &left.device, &right.device, &size});
    }
    trial_compare_floats(trial, product, 1e-5);
}
