/* launch_cost.cu: times a launch through the layer against a bare <<<>>> of the same kernel, on the back end that it
 * was built for. It is a measurement and no test: cushim run --backend=cuda launch_cost.cu -- cuda */
#include <cushim.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

enum { LAUNCHES = 500, ROUNDS = 401 }; /* a round fits in the GPU's queue, so the host's own time shows */

__global__ void touch(int *value, int amount)
{
    if (amount)
        *value += amount;
}

struct samples {
    std::vector<double> submitted, finished;
};

template <class Launch> static void time_round(samples &times, Launch launch)
{
    using clock = std::chrono::steady_clock;
    using microseconds = std::chrono::duration<double, std::micro>;
    clock::time_point start = clock::now();
    for (int i = 0; i < LAUNCHES; i++)
        launch();
    times.submitted.push_back(microseconds(clock::now() - start).count() / LAUNCHES);
    cudaDeviceSynchronize();
    times.finished.push_back(microseconds(clock::now() - start).count() / LAUNCHES);
}

static void compare(const char *until, std::vector<double> bare, std::vector<double> layer)
{
    std::sort(bare.begin(), bare.end());
    std::sort(layer.begin(), layer.end());
    printf("until %s: bare %.3f us, layer %.3f us, ratio %.3f\n", until, bare[ROUNDS / 2], layer[ROUNDS / 2],
           layer[ROUNDS / 2] / bare[ROUNDS / 2]);
}

int main(int argc, char **argv)
{
    cushim_device *device;
    int *value = nullptr, amount = 0;
    void *arguments[] = {&value, &amount};
    samples bare, layer;
    cushim_status status = cushim_open(&device, argc > 1 ? argv[1] : nullptr);
    for (int round = 0; round < ROUNDS && status == CUSHIM_OK; round++) {
        time_round(bare, [&] { touch<<<1, 32>>>(value, amount); });
        time_round(layer, [&] {
            __set_CUDAConfig(1, 32);
            status = cushim_launch(device, "touch", arguments);
        });
    }
    if (status != CUSHIM_OK || cudaGetLastError() != cudaSuccess) {
        fprintf(stderr, "launch_cost: error: %s\n", status ? cushim_status_string(status) : "a bare launch failed");
        return 1;
    }
    printf("%s: the median launch of %d rounds of %d\n", cushim_device_name(device), ROUNDS, LAUNCHES);
    compare("submitted", bare.submitted, layer.submitted);
    compare("finished", bare.finished, layer.finished);
    cushim_close(device);
}
