/* routines.c: levels 1 to 3 of the BLAS, each defined by its line in cublas_routines.def.
 *
 * cuBLAS takes its arguments in Fortran's order, and Fortran takes every one by address. So a call is a list of
 * addresses: each parameter's role checks its argument and appends it, and one function runs any such list. */
#include "emu/libs/blas/routine.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

static void append(struct call *call, struct argument argument)
{
    call->arguments[call->argument_count++] = argument;
}

static void take_letter(struct call *call, const char *letters, unsigned value)
{
    if (value < strlen(letters) && letters[value] != '-')
        append(call, (struct argument){.kind = LETTER, .letter = letters[value]});
    else
        call->is_invalid = true;
}

static int narrow(struct call *call, int64_t value)
{
    if (value != (int)value)
        call->oversized = value;
    return (int)value;
}

static void take_integer(struct call *call, int64_t value, bool is_valid)
{
    call->is_invalid |= !is_valid;
    append(call, (struct argument){.kind = INTEGER, .integer = narrow(call, value)});
}

static void take_scalar(struct call *call, const void *pointer, cudaDataType type, size_t count)
{
    size_t bytes = count * cushim_element_bytes(type);
    int index = call->scalar_count++;
    call->is_invalid |= !cushim_blas_scalar_take(&call->scalars[index], call->pointer_mode, pointer, bytes);
    append(call, (struct argument){.kind = SCALAR, .integer = index, .type = type});
}

static struct argument memory(const void *start, cudaDataType type, int64_t rows, int64_t columns, int64_t leading,
                              bool is_written)
{
    size_t bytes = cushim_element_bytes(type);
    struct shape shape = {rows * bytes, rows > 0 && columns > 0 ? columns : 0, llabs(leading) * bytes};
    return (struct argument){
        .kind = MEMORY, .memory = (void *)start, .shape = shape, .type = type, .is_written = is_written};
}

/* These two are about the memory that came last, before its increment or leading dimension. */

static void make_table(struct call *call)
{
    call->arguments[call->argument_count - 2].kind = TABLE;
}

static void take_stride(struct call *call, ptrdiff_t bytes)
{
    call->arguments[call->argument_count - 2].stride = bytes;
}

static void *address_of(const struct call *call, const struct argument *argument, int batch)
{
    switch (argument->kind) {
    case LETTER:
        return (void *)&argument->letter;
    case INTEGER:
        return (void *)&argument->integer;
    case SCALAR:
        return (void *)cushim_blas_scalar_address(&call->scalars[argument->integer]);
    case TABLE:
        cushim_library_use((void **)argument->memory + batch, sizeof(void *));
        return ((void **)argument->memory)[batch];
    default:
        return (char *)argument->memory + batch * argument->stride;
    }
}

static void use(const struct call *call, const char *start, const struct argument *argument)
{
    struct shape shape = argument->shape;
    /* An operand that a factor of 0 makes needless may be null. */
    bool is_needless = !start && !argument->is_written;
    if (shape.columns && !is_needless && (!argument->is_answer || call->pointer_mode == CUBLAS_POINTER_MODE_DEVICE))
        cushim_library_use(start, shape_bytes(shape));
}

static void copy_original(const struct argument *from, const struct argument *to)
{
    for (size_t column = 0; column < from->shape.columns; column++)
        memmove((char *)to->memory + column * to->shape.pitch, (char *)from->memory + column * from->shape.pitch,
                from->shape.column_bytes);
}

static void report_written(const char *start, const struct argument *argument)
{
    struct shape shape = argument->shape;
    if (shape.pitch == shape.column_bytes)
        cushim_library_wrote(start, shape.columns * shape.pitch, argument->type);
    else
        for (size_t column = 0; column < shape.columns; column++)
            cushim_library_wrote(start + column * shape.pitch, shape.column_bytes, argument->type);
}

/* A routine ignores the arguments beyond its own, on every ABI that cushim runs on. */
void cushim_routine_invoke(const struct call *call, void *const *addresses, void *result)
{
    void *const *a = addresses;
#define INVOKE(Result)                                                                                                 \
    ((Result(*)(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *,        \
                void *, void *, void *, void *, void *))call->routine)(                                                \
        a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15], a[16])
#define ANSWER(kind, Result)                                                                                           \
    case kind:                                                                                                         \
        *(Result *)result = INVOKE(Result);                                                                            \
        break
    switch (call->result_type) {
        ANSWER(CUDA_R_32I, int);
        ANSWER(CUDA_R_32F, float);
        ANSWER(CUDA_R_64F, double);
        ANSWER(CUDA_C_32F, float complex);
        ANSWER(CUDA_C_64F, double complex);
    case CUDA_R_64I:
        *(int64_t *)result = INVOKE(int);
        break;
    default:
        INVOKE(void);
    }
}

static void run_plainly(const struct call *call, void *const *addresses)
{
    cushim_routine_invoke(call, addresses, call->result);
    if (call->result)
        cushim_library_wrote(call->result, call->result_bytes, call->result_type);
    for (int i = 0; i < call->argument_count; i++)
        if (call->arguments[i].is_written)
            report_written(addresses[i], &call->arguments[i]);
}

static void run(const void *data)
{
    const struct call *call = data;
    if (call->result && call->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        cushim_library_use(call->result, 1);
    if (call->original.memory) {
        const struct argument *copy = &call->arguments[call->argument_count - 2];
        use(call, call->original.memory, &call->original);
        use(call, copy->memory, copy);
        copy_original(&call->original, copy);
    }
    for (int batch = 0; batch < call->batches; batch++) {
        void *addresses[MAX_ADDRESSES];
        for (int i = 0; i < MAX_ADDRESSES; i++)
            addresses[i] = i < call->argument_count ? address_of(call, &call->arguments[i], batch) : (void *)1;
        for (int i = 0; i < call->argument_count; i++)
            use(call, addresses[i], &call->arguments[i]);
        if (!cushim_library_needs_terms() || !cushim_routine_run_with_terms(call, addresses))
            run_plainly(call, addresses);
    }
}

/* The result, or else the last thing that it writes. */
static const void *main_output(const struct call *call)
{
    for (int i = call->argument_count; i-- > 0;)
        if (call->arguments[i].is_written)
            return call->arguments[i].memory;
    return call->result;
}

static cublasStatus_t submit(cublasHandle_t handle, struct call *call, const char *name, const char *symbol)
{
    if (!cushim_blas_fits(name, call->oversized))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (call->is_empty && !call->result)
        *call = (struct call){.batches = 0};
    if (call->is_invalid || call->batches < 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    call->symbol = symbol;
    if (!(call->routine = cushim_blas_find(symbol)))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cublasStatus_t status =
        cushim_blas_submit(cushim_blas_call(handle, name, main_output(call)), run, call, sizeof *call);
    return status || !call->answers_through_mode ? status : cushim_blas_await_answer(handle);
}

/* What each role does with its argument. */

#define IS_WRITTEN(T) (!__builtin_types_compatible_p(T *, const T *))
#define TYPE(T)                                                                                                        \
    _Generic((T){0},                                                                                                   \
        int: CUDA_R_32I,                                                                                               \
        int64_t: CUDA_R_64I,                                                                                           \
        float: CUDA_R_32F,                                                                                             \
        double: CUDA_R_64F,                                                                                            \
        cuComplex: CUDA_C_32F,                                                                                         \
        cuDoubleComplex: CUDA_C_64F)

#define TAKE_OP(name) take_letter(&call, "NTC", name);
#define TAKE_OP_OF(name, letters) take_letter(&call, letters, name);
#define TAKE_FILL() take_letter(&call, "LU", uplo);
#define TAKE_SIDE() take_letter(&call, "LR", side);
#define TAKE_DIAG() take_letter(&call, "NU", diag);
#define TAKE_COUNT()                                                                                                   \
    call.is_empty = n <= 0;                                                                                            \
    take_integer(&call, n, true);
#define TAKE_SIZE(name) take_integer(&call, name, name >= 0);
#define TAKE_SCALAR(T, name) take_scalar(&call, name, TYPE(T), 1);
#define TAKE_SCALARS(T, name, count) take_scalar(&call, name, TYPE(T), count);
#define TAKE_UPDATED(T, name, count)                                                                                   \
    call.answers_through_mode = true;                                                                                  \
    call.is_invalid |= !name;                                                                                          \
    append(&call, memory(name, TYPE(T), count, 1, count, true));                                                       \
    call.arguments[call.argument_count - 1].is_answer = true;
#define TAKE_RESULT(T)                                                                                                 \
    call.answers_through_mode = true;                                                                                  \
    call.is_invalid |= !result;                                                                                        \
    call.result = result;                                                                                              \
    call.result_bytes = sizeof(T);                                                                                     \
    call.result_type = TYPE(T);
#define TAKE_SERIES(T, x)                                                                                              \
    append(&call, memory(x, TYPE(T), 1, n, inc##x, IS_WRITTEN(T)));                                                    \
    take_integer(&call, inc##x, true);
#define TAKE_VECTOR(T, x, length)                                                                                      \
    append(&call, memory(x, TYPE(T), 1, length, inc##x, IS_WRITTEN(T)));                                               \
    take_integer(&call, inc##x, inc##x != 0);
#define TAKE_MATRIX(T, a, rows, columns)                                                                               \
    append(&call, memory(a, TYPE(T), rows, columns, ld##a, IS_WRITTEN(T)));                                            \
    take_integer(&call, ld##a, cushim_blas_holds(ld##a, rows));
#define TAKE_PACKED(T) append(&call, memory(ap, TYPE(T), n *(n + 1LL) / 2, 1, 0, IS_WRITTEN(T)));
#define TAKE_ORIGINAL(T, a, rows, columns)                                                                             \
    call.is_invalid |= !cushim_blas_holds(ld##a, rows);                                                                \
    call.original = memory(a, TYPE(T), rows, columns, narrow(&call, ld##a), false);
#define TAKE_VECTORS(...) TAKE_VECTOR(__VA_ARGS__) make_table(&call);
#define TAKE_MATRICES(...) TAKE_MATRIX(__VA_ARGS__) make_table(&call);
#define TAKE_STRIDE(a) take_stride(&call, stride_##a *(ptrdiff_t)sizeof *a);
#define TAKE_BATCHES() call.batches = narrow(&call, batches);

/* A trace knows both forms by one name. */
#define DEFINE(name, width, symbol, roles)                                                                             \
    cublasStatus_t cublas##name##width CUSHIM_BLAS_PARAMETERS(roles)                                                   \
    {                                                                                                                  \
        if (!handle)                                                                                                   \
            return CUBLAS_STATUS_NOT_INITIALIZED;                                                                      \
        struct call call = {.batches = 1, .result_type = NO_RESULT, .pointer_mode = handle->pointer_mode};             \
        CUSHIM_FOR_ROLES(TAKE, roles)                                                                                  \
        return submit(handle, &call, "cublas" #name, #symbol "_");                                                     \
    }

#define TAKE_ODD(role, ...) TAKE_##role(__VA_ARGS__) TAKE_EVEN
#define TAKE_EVEN(role, ...) TAKE_##role(__VA_ARGS__) TAKE_ODD
#define TAKE_ODD_END
#define TAKE_EVEN_END

#define CUSHIM_BLAS_INTEGER int
#define CUSHIM_ROUTINE(name, symbol, roles) DEFINE(name, , symbol, roles)
#define CUSHIM_ADDED_ROUTINE CUSHIM_ROUTINE
#define CUSHIM_UNSIZED_ROUTINE CUSHIM_ROUTINE
#include <cushim/cublas_routines.def>
#undef CUSHIM_BLAS_INTEGER

#define CUSHIM_BLAS_INTEGER int64_t
#define CUSHIM_ROUTINE(name, symbol, roles) DEFINE(name, _64, symbol, roles)
#define CUSHIM_ADDED_ROUTINE CUSHIM_ROUTINE
#define CUSHIM_UNSIZED_ROUTINE(name, symbol, roles)
#include <cushim/cublas_routines.def>
