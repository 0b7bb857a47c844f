/* nbody.c: the reference and the launch for nbody.cu. */
#include "kernels/trial.h"

#include <math.h>

typedef float body[4]; /* x, y, z and mass */

static void reference(body *accelerations, body *bodies, int count)
{
    for (int i = 0; i < count; i++) {
        double sum[3] = {0};
        for (int j = 0; j < count; j++) {
            double apart[3], square = NBODY_SOFTENING;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = bodies[j][axis] - bodies[i][axis];
                square += apart[axis] * apart[axis];
            }
            double pull = bodies[j][3] / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += apart[axis] * pull;
        }
        for (int axis = 0; axis < 3; axis++)
            accelerations[i][axis] = (float)sum[axis];
    }
}

void run_nbody(struct trial *trial)
{
    int count = trial_size(trial, "%d bodies", 300, 2000, 20000);
    struct buffer bodies = random_floats(trial, 4 * count), accelerations = trial_buffer(trial, count, sizeof(body));
    reference(accelerations.host, bodies.host, count);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(blocks_for(count, BLOCK_THREADS), BLOCK_THREADS);
        trial_launch(trial, "nbody", (void *[]){&accelerations.device, &bodies.device, &count});
    }
    trial_compare_floats(trial, accelerations, 5e-5);
}
