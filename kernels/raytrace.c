/* raytrace.c: the scene, the reference and the launch for raytrace.cu. */
#include "kernels/raytrace.h"
#include "kernels/trial.h"

#include <cushim/compat/cutil_images.h>

static const struct sphere scene[] = {
    {.centre = {0, 1, 0.5F}, .colour = {0.9F, 0.9F, 0.9F}, .radius = 1, .shine = 0.75F},
    {.centre = {-1.7F, 0.6F, -0.4F}, .colour = {1, 0.2F, 0.15F}, .radius = 0.6F, .shine = 0.25F},
    {.centre = {1.7F, 0.7F, -0.2F}, .colour = {0.15F, 0.4F, 1}, .radius = 0.7F, .shine = 0.25F},
    {.centre = {0.5F, 0.3F, -1.5F}, .colour = {1, 0.8F, 0.1F}, .radius = 0.3F, .shine = 0.1F},
    {.centre = {-0.6F, 0.25F, -1.3F}, .colour = {0.2F, 0.8F, 0.3F}, .radius = 0.25F, .shine = 0.1F},
};

static void reference(unsigned *picture, int width, int height, const struct sphere *spheres, int count)
{
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            picture[y * width + x] = pixel_colour(x, y, width, height, spheres, count);
}

void run_raytrace(struct trial *trial)
{
    int width = trial_size(trial, NULL, 56, 640, 3200), height = width * 3 / 4, count = sizeof scene / sizeof *scene;
    trial_describe(trial, "%d x %d pixels", width, height);
    struct buffer spheres = trial_buffer(trial, count, sizeof *scene);
    struct buffer picture = trial_buffer(trial, width * height, sizeof(unsigned));
    memcpy(spheres.host, scene, sizeof scene);
    trial_upload(trial, spheres);
    reference(picture.host, width, height, scene, count);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(tiles_for(width, height, TILE), square_block);
        trial_launch(trial, "raytrace", (void *[]){&picture.device, &width, &height, &spheres.device, &count});
    }
    const unsigned char *found = trial_compare_exactly(trial, picture);
    const char *path = trial_picture_path(trial, "raytrace.ppm");
    if (path && !cutSavePPM4ub(path, found, (unsigned)width, (unsigned)height))
        trial_fail(trial, "cannot write the picture");
}
