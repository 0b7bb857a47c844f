/* geometry.c: what a geometry tells of a block, and whether a launch fits it. */
#include "emu/lower/simd/geometry.h"

unsigned row_count(const struct geometry *geometry)
{
    return geometry->rows > 1 ? geometry->rows : MAX_ROWS;
}

uint32_t fixed_size(const struct geometry *geometry, unsigned axis)
{
    return axis == 0 ? geometry->size.x : axis == 1 ? geometry->size.y : geometry->size.z;
}

bool is_fixed(const struct geometry *geometry)
{
    return geometry->size.x && geometry->size.y && geometry->size.z;
}

bool is_column(const struct geometry *geometry)
{
    return geometry->size.x == 1 && geometry->size.y > 1 && geometry->size.z == 1;
}

uint32_t fullest_mask(const struct geometry *geometry)
{
    unsigned length = LANES / geometry->rows;
    if (!geometry->is_padded || !geometry->size.x || geometry->size.x >= length)
        return UINT32_MAX;
    uint32_t mask = 0;
    for (unsigned row = 0; row < geometry->rows; row++)
        mask |= ((UINT32_C(1) << geometry->size.x) - 1) << row * length;
    return mask;
}

unsigned most_warps(const struct geometry *geometry)
{
    if (!is_fixed(geometry))
        return MAX_WARPS;
    uint32_t pitch = geometry->is_padded ? roundup(geometry->size.x, LANES / geometry->rows) : geometry->size.x;
    return howmany(pitch * geometry->size.y * geometry->size.z, LANES);
}

uint32_t widest_grid(const struct geometry *geometry)
{
    uint32_t blocks = UINT32_C(1) << 31;
    for (uint32_t threads = 1; is_fixed(geometry) && threads < geometry->size.x; threads *= 2)
        blocks /= 2;
    return blocks;
}

LLVMValueRef build_pitch(const struct ir *ir, const struct geometry *geometry, LLVMValueRef width)
{
    uint32_t spare = geometry->is_padded ? LANES / geometry->rows - 1 : 0;
    return build_with_constant(ir, LLVMAnd, build_with_constant(ir, LLVMAdd, width, spare), ~spare);
}

LLVMValueRef build_places(const struct ir *ir, const struct geometry *geometry, const LLVMValueRef size[3])
{
    return build_binary(ir, LLVMMul, build_pitch(ir, geometry, size[0]), build_binary(ir, LLVMMul, size[1], size[2]));
}

static LLVMValueRef build_test(const struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef value, uint32_t bound)
{
    return build_compare(ir, predicate, value, constant(ir->i32, bound));
}

LLVMValueRef build_fits(const struct ir *ir, const struct geometry *geometry, const LLVMValueRef size[4])
{
    SCOPED value_list tests = {0};
    LLVMValueRef places = build_places(ir, geometry, size);
    for (unsigned axis = 0; axis < 3; axis++)
        if (fixed_size(geometry, axis))
            APPEND(&tests, build_test(ir, LLVMIntEQ, size[axis], fixed_size(geometry, axis)));
    if (geometry->full)
        APPEND(&tests, build_test(ir, LLVMIntEQ,
                                  build_with_constant(ir, LLVMURem, geometry->size.x ? places : size[0], LANES), 0));
    if (geometry->keeps_warps)
        APPEND(&tests, build_test(ir, LLVMIntULE, places, MAX_WARPS * LANES));
    if (geometry->least_width)
        APPEND(&tests, build_test(ir, LLVMIntUGE, size[0], geometry->least_width));

    LLVMValueRef fits = build_test(ir, LLVMIntULE, size[3], widest_grid(geometry));
    FOR_EACH (test, tests)
        fits = build_binary(ir, LLVMAnd, fits, test);
    return fits;
}
