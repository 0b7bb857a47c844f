/* plan.c: cuFFT's calls. A plan is a checked shape, a stream and its callbacks, and asks for no workspace. */
#include "emu/api/context.h"
#include "emu/libs/fft/transform.h"
#include "emu/support/list.h"

#include <cufftXt.h>

/* Callbacks run in the kernels of cushim/cufft_callbacks.h, and meet the transform through a packed copy. */

enum { BLOCK_THREADS = 256 };

/* All zeros if the plan has none. */
struct hook {
    struct cushim_fft_callback callback;
    size_t shared_bytes;
    void *packed; /* device memory, which the plan frees */
};

static long long element_count(const struct cushim_fft_side *side)
{
    const long long *counts = side->places.counts;
    return counts[0] * counts[1] * counts[2] * counts[3];
}

/* Allocates the packed copy of a side, unless the type of callback does not suit it. */
static cufftResult open_hook(struct hook *hook, const struct cushim_fft_side *side, int type)
{
    static const cudaDataType elements[] = {CUDA_C_32F, CUDA_C_64F, CUDA_R_32F, CUDA_R_64F};
    if (elements[type % CUFFT_CB_ST_COMPLEX] != side->type)
        return CUFFT_INVALID_TYPE;
    return cudaMalloc(&hook->packed, element_count(side) * cushim_fft_element_bytes(side)) ? CUFFT_ALLOC_FAILED
                                                                                           : CUFFT_SUCCESS;
}

/* The side as the transform itself sees it. */
static struct cushim_fft_side behind(const struct hook *hook, struct cushim_fft_side side)
{
    if (!hook->packed)
        return side;
    side.data = hook->packed;
    for (long long axis = 0, step = 1; axis < 4; step *= side.places.counts[axis++])
        side.places.steps[axis] = step;
    return side;
}

static bool launch(struct hook hook, struct cushim_fft_side side, cudaStream_t stream)
{
    dim3 grid = {(element_count(&side) + BLOCK_THREADS - 1) / BLOCK_THREADS, 1, 1}, block = {BLOCK_THREADS, 1, 1};
    void *arguments[] = {&hook.callback, &side.places, &side.data, &hook.packed};
    return !hook.packed || !cudaLaunchKernel(hook.callback.kernel, grid, block, arguments, hook.shared_bytes, stream);
}

/* Submits a transform between the kernels of its load and store callbacks. */
static bool submit(struct cushim_library_call call, const struct cushim_fft_transform *transform,
                   const struct hook hooks[2])
{
    struct cushim_fft_transform inner = *transform;
    inner.in = behind(&hooks[0], transform->in);
    inner.out = behind(&hooks[1], transform->out);
    return cushim_library_reaches(inner.in.data) && cushim_library_reaches(inner.out.data) &&
           launch(hooks[0], transform->in, call.stream) &&
           cushim_library_submit(call, cushim_fft_run, &inner, sizeof inner) &&
           launch(hooks[1], transform->out, call.stream);
}

/* Plans */

struct plan {
    bool exists, is_made;
    struct cushim_fft_shape shape;
    cudaStream_t stream;
    struct hook hooks[2]; /* for loads and for stores */
};

/* The API's lock guards these. A handle is an index, counting from 1. */
LIST(struct plan) cushim_fft_plans;

static struct plan *find(cufftHandle handle)
{
    return handle >= 1 && (size_t)handle <= cushim_fft_plans.count && cushim_fft_plans.items[handle - 1].exists
               ? &cushim_fft_plans.items[handle - 1]
               : NULL;
}

/* One that does not exist is all zeros. */
static struct plan copy_of(cufftHandle handle)
{
    CUSHIM_API_LOCKED;
    return find(handle) ? *find(handle) : (struct plan){0};
}

cufftResult cufftCreate(cufftHandle *plan)
{
    if (!plan)
        return CUFFT_INVALID_VALUE;
    CUSHIM_API_LOCKED;
    size_t index = 0;
    while (index < cushim_fft_plans.count && cushim_fft_plans.items[index].exists)
        index++;
    if (index == cushim_fft_plans.count && !TRY_APPEND(&cushim_fft_plans, (struct plan){0}))
        return CUFFT_ALLOC_FAILED;
    cushim_fft_plans.items[index] = (struct plan){.exists = true};
    *plan = (cufftHandle)index + 1;
    return CUFFT_SUCCESS;
}

static cufftResult replace_hook(cufftHandle plan, cufftXtCallbackType type, struct hook hook)
{
    CUSHIM_API_LOCKED;
    if (!find(plan))
        return CUFFT_INVALID_PLAN;
    find(plan)->hooks[type >= CUFFT_CB_ST_COMPLEX] = hook;
    return CUFFT_SUCCESS;
}

static struct hook hook_of(cufftHandle plan, cufftXtCallbackType type)
{
    return copy_of(plan).hooks[type >= CUFFT_CB_ST_COMPLEX];
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type)
{
    if ((unsigned)type >= CUFFT_CB_UNDEFINED)
        return CUFFT_INVALID_TYPE;
    void *packed = hook_of(plan, type).packed;
    if (packed)
        cudaFree(packed);
    return replace_hook(plan, type, (struct hook){0});
}

cufftResult cushim_fft_set_callback(cufftHandle plan, int type, struct cushim_fft_callback callback)
{
    struct plan made = copy_of(plan);
    if (!made.is_made)
        return CUFFT_INVALID_PLAN;
    struct cushim_fft_transform transform = cushim_fft_describe(&made.shape, NULL, NULL, CUFFT_FORWARD);
    struct hook hook = {.callback = callback, .shared_bytes = hook_of(plan, type).shared_bytes};
    cufftResult result = open_hook(&hook, type >= CUFFT_CB_ST_COMPLEX ? &transform.out : &transform.in, type);
    if (result)
        return result;
    cufftXtClearCallback(plan, type);
    return replace_hook(plan, type, hook);
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes)
{
    if ((unsigned)type >= CUFFT_CB_UNDEFINED)
        return CUFFT_INVALID_TYPE;
    struct hook hook = hook_of(plan, type);
    hook.shared_bytes = bytes;
    return replace_hook(plan, type, hook);
}

cufftResult cufftDestroy(cufftHandle plan)
{
    cufftXtClearCallback(plan, CUFFT_CB_LD_COMPLEX);
    cufftXtClearCallback(plan, CUFFT_CB_ST_COMPLEX);
    CUSHIM_API_LOCKED;
    if (!find(plan))
        return CUFFT_INVALID_PLAN;
    find(plan)->exists = false;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    if (!find(plan))
        return CUFFT_INVALID_PLAN;
    find(plan)->stream = stream;
    return CUFFT_SUCCESS;
}

static bool is_type(cufftType type)
{
    return type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R || type == CUFFT_Z2Z || type == CUFFT_D2Z ||
           type == CUFFT_Z2D;
}

static struct cushim_fft_layout layout_of(int rank, const long long *sizes, long long stride, long long distance)
{
    struct cushim_fft_layout layout = {{1, 1, 1}, stride, distance};
    for (int i = 0; sizes && i < rank; i++)
        layout.sizes[CUSHIM_FFT_RANK - rank + i] = sizes[i];
    return layout;
}

static cufftResult describe(struct cushim_fft_shape *shape, CUSHIM_FFT_MANY(long long))
{
    if (!is_type(type))
        return CUFFT_INVALID_TYPE;
    if (rank < 1 || rank > CUSHIM_FFT_RANK || !n)
        return CUFFT_INVALID_VALUE;
    *shape = (struct cushim_fft_shape){type,
                                       {1, 1, 1},
                                       batches,
                                       in_sizes && out_sizes,
                                       layout_of(rank, in_sizes, in_stride, in_distance),
                                       layout_of(rank, out_sizes, out_stride, out_distance)};
    if (batches < 1 || batches > INT32_MAX || (shape->has_layouts && (in_stride < 1 || out_stride < 1)))
        return CUFFT_INVALID_SIZE;
    for (long long i = 0, points = 1; i < rank; points *= n[i++]) {
        if (n[i] < 1 || n[i] > INT32_MAX / points)
            return CUFFT_INVALID_SIZE;
        shape->sizes[CUSHIM_FFT_RANK - rank + i] = n[i];
    }
    return CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany64(cufftHandle plan, CUSHIM_FFT_MANY(long long), size_t *workspace_bytes)
{
    struct cushim_fft_shape shape;
    cufftResult result =
        describe(&shape, rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride, out_distance, type, batches);
    if (result)
        return result;
    if (!cushim_fft_load())
        return CUFFT_SETUP_FAILED;
    CUSHIM_API_LOCKED;
    struct plan *made = find(plan);
    if (!made)
        return CUFFT_INVALID_PLAN;
    if (made->hooks[0].packed || made->hooks[1].packed) /* they have the size of its old shape */
        return CUFFT_INVALID_PLAN;
    made->shape = shape;
    made->is_made = true;
    if (workspace_bytes)
        *workspace_bytes = 0;
    return CUFFT_SUCCESS;
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *in_sizes, long long in_stride,
                                long long in_distance, cudaDataType in_type, long long *out_sizes, long long out_stride,
                                long long out_distance, cudaDataType out_type, long long batches,
                                size_t *workspace_bytes, cudaDataType execution)
{
    static const struct {
        cudaDataType in, out, execution;
        cufftType type;
    } kinds[] = {
        {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUFFT_C2C}, {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
        {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUFFT_R2C}, {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUFFT_D2Z},
        {CUDA_C_32F, CUDA_R_32F, CUDA_C_32F, CUFFT_C2R}, {CUDA_C_64F, CUDA_R_64F, CUDA_C_64F, CUFFT_Z2D},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].in == in_type && kinds[i].out == out_type && kinds[i].execution == execution)
            return cufftMakePlanMany64(plan, rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride,
                                       out_distance, kinds[i].type, batches, workspace_bytes);
    return CUFFT_NOT_SUPPORTED;
}

static long long *widen(long long wide[CUSHIM_FFT_RANK], const int *sizes, int rank)
{
    for (int i = 0; sizes && i < rank && i < CUSHIM_FFT_RANK; i++)
        wide[i] = sizes[i];
    return sizes ? wide : NULL;
}

cufftResult cufftMakePlanMany(cufftHandle plan, CUSHIM_FFT_SHAPE_Many, size_t *workspace_bytes)
{
    long long sizes[CUSHIM_FFT_RANK], in[CUSHIM_FFT_RANK], out[CUSHIM_FFT_RANK];
    return cufftMakePlanMany64(plan, rank, widen(sizes, n, rank), widen(in, in_sizes, rank), in_stride, in_distance,
                               widen(out, out_sizes, rank), out_stride, out_distance, type, batches, workspace_bytes);
}

cufftResult cufftMakePlan1d(cufftHandle plan, CUSHIM_FFT_SHAPE_1d, size_t *workspace_bytes)
{
    return cufftMakePlanMany(plan, 1, &nx, NULL, 1, 0, NULL, 1, 0, type, batches, workspace_bytes);
}

cufftResult cufftMakePlan2d(cufftHandle plan, CUSHIM_FFT_SHAPE_2d, size_t *workspace_bytes)
{
    return cufftMakePlanMany(plan, 2, (int[]){nx, ny}, NULL, 1, 0, NULL, 1, 0, type, 1, workspace_bytes);
}

cufftResult cufftMakePlan3d(cufftHandle plan, CUSHIM_FFT_SHAPE_3d, size_t *workspace_bytes)
{
    return cufftMakePlanMany(plan, 3, (int[]){nx, ny, nz}, NULL, 1, 0, NULL, 1, 0, type, 1, workspace_bytes);
}

#define PLANNERS(shape, ...)                                                                                           \
    cufftResult cufftPlan##shape(cufftHandle *plan, CUSHIM_FFT_SHAPE_##shape)                                          \
    {                                                                                                                  \
        cufftResult result = cufftCreate(plan);                                                                        \
        if (!result && (result = cufftMakePlan##shape(*plan, __VA_ARGS__, NULL)))                                      \
            cufftDestroy(*plan);                                                                                       \
        return result;                                                                                                 \
    }                                                                                                                  \
    cufftResult cufftEstimate##shape(CUSHIM_FFT_SHAPE_##shape, size_t *workspace_bytes)                                \
    {                                                                                                                  \
        cufftHandle trial;                                                                                             \
        cufftResult result = cufftPlan##shape(&trial, __VA_ARGS__);                                                    \
        if (result)                                                                                                    \
            return result;                                                                                             \
        result = cufftGetSize(trial, workspace_bytes);                                                                 \
        cufftDestroy(trial);                                                                                           \
        return result;                                                                                                 \
    }                                                                                                                  \
    cufftResult cufftGetSize##shape(cufftHandle plan, CUSHIM_FFT_SHAPE_##shape, size_t *workspace_bytes)               \
    {                                                                                                                  \
        return copy_of(plan).exists ? cufftEstimate##shape(__VA_ARGS__, workspace_bytes) : CUFFT_INVALID_PLAN;         \
    }

PLANNERS(1d, nx, type, batches)
PLANNERS(2d, nx, ny, type)
PLANNERS(3d, nx, ny, nz, type)
PLANNERS(Many, rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride, out_distance, type, batches)

/* A plan that is made only to ask for its workspace, if the caller's exists. Without one, making it fails. */
static cufftHandle begin_trial(cufftHandle plan)
{
    cufftHandle trial = CUFFT_PLAN_NULL;
    if (copy_of(plan).exists)
        cufftCreate(&trial);
    return trial;
}

static cufftResult end_trial(cufftHandle trial, cufftResult result)
{
    cufftDestroy(trial);
    return result;
}

cufftResult cufftGetSizeMany64(cufftHandle plan, CUSHIM_FFT_MANY(long long), size_t *workspace_bytes)
{
    cufftHandle trial = begin_trial(plan);
    return end_trial(trial, cufftMakePlanMany64(trial, rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride,
                                                out_distance, type, batches, workspace_bytes));
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long *n, long long *in_sizes, long long in_stride,
                               long long in_distance, cudaDataType in_type, long long *out_sizes, long long out_stride,
                               long long out_distance, cudaDataType out_type, long long batches,
                               size_t *workspace_bytes, cudaDataType execution)
{
    cufftHandle trial = begin_trial(plan);
    return end_trial(trial,
                     cufftXtMakePlanMany(trial, rank, n, in_sizes, in_stride, in_distance, in_type, out_sizes,
                                         out_stride, out_distance, out_type, batches, workspace_bytes, execution));
}

cufftResult cufftGetSize(cufftHandle plan, size_t *workspace_bytes)
{
    if (!copy_of(plan).is_made)
        return CUFFT_INVALID_PLAN;
    if (!workspace_bytes)
        return CUFFT_INVALID_VALUE;
    *workspace_bytes = 0;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workspace)
{
    (void)workspace;
    return copy_of(plan).exists ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates)
{
    (void)allocates;
    return cufftSetWorkArea(plan, NULL);
}

cufftResult cufftGetVersion(int *version)
{
    if (!version)
        return CUFFT_INVALID_VALUE;
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

static cufftResult execute(const char *name, cufftHandle handle, cufftType type, void *in, void *out, int direction)
{
    struct plan plan = copy_of(handle);
    if (!plan.is_made)
        return CUFFT_INVALID_PLAN;
    if (!in || !out || plan.shape.type != type || (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE))
        return CUFFT_INVALID_VALUE;
    struct cushim_fft_transform transform = cushim_fft_describe(&plan.shape, in, out, direction);
    struct cushim_library_call call = {name, plan.stream, .output = out};
    return submit(call, &transform, plan.hooks) ? CUFFT_SUCCESS : CUFFT_EXEC_FAILED;
}

/* A real transform has only one direction. */
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction)
{
    cufftType type = copy_of(plan).shape.type;
    if (type != CUFFT_C2C && type != CUFFT_Z2Z)
        direction = type == CUFFT_R2C || type == CUFFT_D2Z ? CUFFT_FORWARD : CUFFT_INVERSE;
    return execute(__func__, plan, type, in, out, direction);
}

#define EXECUTE(kind, In, Out, sign, ...)                                                                              \
    cufftResult cufftExec##kind(cufftHandle plan, In *in, Out *out, ##__VA_ARGS__)                                     \
    {                                                                                                                  \
        return execute(__func__, plan, CUFFT_##kind, in, out, sign);                                                   \
    }

EXECUTE(C2C, cufftComplex, cufftComplex, direction, int direction)
EXECUTE(R2C, cufftReal, cufftComplex, CUFFT_FORWARD)
EXECUTE(C2R, cufftComplex, cufftReal, CUFFT_INVERSE)
EXECUTE(Z2Z, cufftDoubleComplex, cufftDoubleComplex, direction, int direction)
EXECUTE(D2Z, cufftDoubleReal, cufftDoubleComplex, CUFFT_FORWARD)
EXECUTE(Z2D, cufftDoubleComplex, cufftDoubleReal, CUFFT_INVERSE)
