/* cublas_roles.h: the parameters that each role in cublas_routines.def stands for.
 * CUSHIM_BLAS_INTEGER is int, or int64_t for the _64 forms. */
#ifndef CUSHIM_CUBLAS_ROLES_H
#define CUSHIM_CUBLAS_ROLES_H

/* Walks (ROLE, ...)(ROLE, ...) with two macros, VISIT_ODD and VISIT_EVEN, each of which ends by naming the other. The
 * name that is left over gets _END, and so vanishes. */
#define CUSHIM_FOR_ROLES(VISIT, parameters) CUSHIM_END_ROLES(VISIT##_ODD parameters)
#define CUSHIM_END_ROLES(...) CUSHIM_PASTE_END(__VA_ARGS__)
#define CUSHIM_PASTE_END(...) __VA_ARGS__##_END

#define CUSHIM_DECLARE_ODD(role, ...) , CUSHIM_DECLARE_##role(__VA_ARGS__) CUSHIM_DECLARE_EVEN
#define CUSHIM_DECLARE_EVEN(role, ...) , CUSHIM_DECLARE_##role(__VA_ARGS__) CUSHIM_DECLARE_ODD
#define CUSHIM_DECLARE_ODD_END
#define CUSHIM_DECLARE_EVEN_END

#define CUSHIM_DECLARE_OP(name) cublasOperation_t name
#define CUSHIM_DECLARE_OP_OF(name, letters) cublasOperation_t name
#define CUSHIM_DECLARE_FILL() cublasFillMode_t uplo
#define CUSHIM_DECLARE_SIDE() cublasSideMode_t side
#define CUSHIM_DECLARE_DIAG() cublasDiagType_t diag
#define CUSHIM_DECLARE_SIZE(name) CUSHIM_BLAS_INTEGER name
#define CUSHIM_DECLARE_SCALAR(T, name) const T *name
#define CUSHIM_DECLARE_VECTOR(T, x, length) T *x, CUSHIM_BLAS_INTEGER inc##x
#define CUSHIM_DECLARE_MATRIX(T, a, rows, columns) T *a, CUSHIM_BLAS_INTEGER ld##a
#define CUSHIM_DECLARE_PACKED(T) T *ap
/* The input of a routine that the BLAS does in place. */
#define CUSHIM_DECLARE_ORIGINAL(T, a, rows, columns) T *a, CUSHIM_BLAS_INTEGER ld##a

/* Level 1, where any count and any increment will do */
#define CUSHIM_DECLARE_COUNT() CUSHIM_BLAS_INTEGER n
#define CUSHIM_DECLARE_SERIES(T, x) T *x, CUSHIM_BLAS_INTEGER inc##x
#define CUSHIM_DECLARE_SCALARS(T, name, count) const T *name
#define CUSHIM_DECLARE_UPDATED(T, name, count) T *name
#define CUSHIM_DECLARE_RESULT(T) T *result

/* Batches */
#define CUSHIM_DECLARE_VECTORS(T, x, length) T *const x[], CUSHIM_BLAS_INTEGER inc##x
#define CUSHIM_DECLARE_MATRICES(T, a, rows, columns) T *const a[], CUSHIM_BLAS_INTEGER ld##a
#define CUSHIM_DECLARE_STRIDE(a) long long stride_##a
#define CUSHIM_DECLARE_BATCHES() CUSHIM_BLAS_INTEGER batches

#endif
