// Heat spreads over a plate that is cut into strips, one for each MPI rank. Ranks pass device pointers to MPI to
// exchange their edge rows, and rank 0 holds the result against the same steps done on the host.
#include "expect.h"

#include <mpi.h>

#include <utility>
#include <vector>

constexpr int width = 96, strip_rows = 24, steps = 40;

// Integers, so that the result is exact. The plate wraps round in both directions.
__host__ __device__ int diffuse(const int *above, const int *row, const int *below, int x)
{
    return (4 * row[x] + above[x] + below[x] + row[(x + 1) % width] + row[(x + width - 1) % width]) / 8;
}

// A strip has a halo row on either side.
__global__ void step(int *next, const int *strip)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int start = (blockIdx.y * blockDim.y + threadIdx.y + 1) * width;
    next[start + x] = diffuse(strip + start - width, strip + start, strip + start + width, x);
}

void exchange_halos(int *strip, int rank, int ranks)
{
    int up = (rank + ranks - 1) % ranks, down = (rank + 1) % ranks;
    int *first = strip + width, *last = strip + strip_rows * width;
    MPI_Sendrecv(first, width, MPI_INT, up, 0, last + width, width, MPI_INT, down, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(last, width, MPI_INT, down, 1, strip, width, MPI_INT, up, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

std::vector<int> solve_on_host(std::vector<int> plate)
{
    int rows = plate.size() / width;
    std::vector<int> next(plate.size());
    for (int i = 0; i < steps; i++, plate.swap(next))
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < width; x++)
                next[y * width + x] = diffuse(&plate[(y + rows - 1) % rows * width], &plate[y * width],
                                              &plate[(y + 1) % rows * width], x);
    return plate;
}

int main(int argc, char **argv)
{
    int rank, ranks, devices;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    SUCCEEDS(cudaGetDeviceCount(&devices));
    SUCCEEDS(cudaSetDevice(rank % devices));

    constexpr int cells = strip_rows * width;
    std::vector<int> plate(ranks * cells), result(ranks * cells);
    for (size_t i = 0; i < plate.size(); i++)
        plate[i] = i * 7919 % 100003;
    int *strip, *next;
    SUCCEEDS(cudaMalloc(&strip, (cells + 2 * width) * sizeof(int)));
    SUCCEEDS(cudaMalloc(&next, (cells + 2 * width) * sizeof(int)));
    MPI_Scatter(plate.data(), cells, MPI_INT, strip + width, cells, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; i < steps; i++, std::swap(strip, next)) {
        exchange_halos(strip, rank, ranks);
        step<<<dim3(width / 32, strip_rows / 8), dim3(32, 8)>>>(next, strip);
        SUCCEEDS(cudaDeviceSynchronize()); // MPI knows nothing of streams.
    }
    MPI_Gather(strip + width, cells, MPI_INT, result.data(), cells, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        EXPECT(result == solve_on_host(plate), true);
        printf("%d ranks agree with the host\n", ranks);
    }
    MPI_Finalize();
}
