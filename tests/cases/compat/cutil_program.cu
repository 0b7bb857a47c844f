// A program in the manner of the first SDKs: cutil's device choice, checks and timers around a launch.
#include <cutil_inline.h>

__global__ void twice(float *values)
{
    CUT_BANK_CHECKER(values, threadIdx.x) *= 2;
}

int main(int argc, char **argv)
{
    CUT_DEVICE_INIT();
    CUT_DEVICE_INIT(argc, argv);
    printf("device %d, has sm_13: %d\n", cutilChooseCudaDevice(argc, argv), cutilCudaCapabilities(1, 3));
    float host[] = {1, 2, 3}, expected[] = {2, 4, 6}, *values;
    unsigned timer = 0;
    CUT_SAFE_CALL(cutCreateTimer(&timer));
    cutilCheckError(cutStartTimer(timer));
    CUDA_SAFE_CALL(cudaMalloc((void **)&values, sizeof host));
    cutilSafeCall(cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice));
    twice<<<1, 3>>>(values);
    CUT_CHECK_ERROR("twice");
    cutilSafeCall(cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost));
    printf("agrees: %d, timed: %d\n", cutComparef(expected, host, 3), cutGetTimerValue(timer) > 0);
    CUT_EXIT(argc, argv);
}
