/* geometry.c: the block shapes for which a kernel gets simd code.
 *
 * Where the host code shows the block size of every launch, each gets a version with that size as a constant.
 * Otherwise the usual shapes get one each, and a last version takes whatever is left. */
#include "emu/lower/simd/geometry.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"

static size_t weight_of(const struct kernel *kernel)
{
    size_t weight = 0;
    FOR_EACH_IN_FUNCTION (instruction, kernel->run_thread)
        weight += address_of(instruction) || LLVMIsATerminatorInst(instruction) ? ACCESS_WEIGHT : 1;
    return weight;
}

/* 1 if the kernel never asks about y or z, 2 if never about z. */
static unsigned dimensions_used(const struct unit *unit, const struct kernel *kernel)
{
    unsigned dimensions = 1;
    struct reach reach = reach_of(unit, kernel->run_thread);
    FOR_EACH (function, reach.functions)
        FOR_EACH_IN_FUNCTION (instruction, function) {
            if (primitive_of(instruction) != PRIMITIVE_READ_REGISTER)
                continue;
            unsigned which = constant_argument(instruction, 0);
            if (which == CUSHIM_THREAD_Z)
                dimensions = 3;
            else if ((which == CUSHIM_THREAD_Y || which == CUSHIM_THREAD_RANK) && dimensions < 2)
                dimensions = which == CUSHIM_THREAD_Y ? 2 : 3;
        }
    return dimensions;
}

static struct geometry fixed_geometry(struct cushim_xyz size)
{
    bool is_line = size.y == 1 && size.z == 1;
    bool is_narrow = !is_line && size.x < LANES && size.x >= LANES / MAX_ROWS && LANES % size.x == 0;
    return (struct geometry){
        .size = size,
        .rows = is_narrow ? LANES / size.x : 1,
        .irregular = !is_line && !is_narrow && size.x % LANES != 0,
        .full = size.x * size.y * size.z % LANES == 0,
    };
}

/* Launches are taken to be flat unless both they and the kernel say otherwise. */
static struct cushim_xyz common_size(const launch_sizes *launches, unsigned dimensions)
{
    struct cushim_xyz size = {.y = 1, .z = 1};
    FOR_EACH (launched, *launches) {
        size.y &= launched.y == 1 || (!launched.y && dimensions < 2);
        size.z &= launched.z == 1 || (!launched.z && dimensions < 3);
    }
    return size;
}

static void add_usual_geometries(geometry_list *geometries, const struct kernel *kernel, struct cushim_xyz size,
                                 bool is_long)
{
    bool is_line = size.y && size.z, takes_whole_warps = kernel->max_threads && kernel->max_threads % LANES == 0;
    /* A long kernel gets fewer: a flat one only one, for whole warps if its launch bounds suggest them. */
    unsigned most_rows = !is_long ? (is_line ? 1 : MAX_ROWS) : is_line ? takes_whole_warps : 2;
    for (unsigned rows = 1; rows <= most_rows; rows *= 2) {
        struct geometry usual = {.size = size, .rows = rows, .full = true};
        usual.size.x = rows > 1 ? LANES / rows : 0;
        APPEND(geometries, usual);
    }
    if (!is_long || !is_line || !takes_whole_warps)
        APPEND(geometries,
               (struct geometry){.size = size, .rows = 1, .irregular = !is_line, .is_fallback = geometries->count});
}

geometry_list choose_geometries(const struct unit *unit, const struct kernel *kernel)
{
    bool is_long = weight_of(kernel) > LONG_KERNEL;
    geometry_list geometries = {0};
    launch_sizes launches = kernel->launches;
    bool all_constant = launches.count <= MOST_FIXED_VERSIONS;
    FOR_EACH (launched, launches)
        all_constant &= is_fixed(&(struct geometry){.size = launched});
    if (all_constant)
        FOR_EACH (launched, launches)
            APPEND(&geometries, fixed_geometry(launched));
    else
        add_usual_geometries(&geometries, kernel, common_size(&launches, dimensions_used(unit, kernel)), is_long);
    for (size_t i = 0; i < geometries.count; i++)
        geometries.items[i].is_compact = is_long || geometries.items[i].is_fallback;
    return geometries;
}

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

unsigned most_warps(const struct geometry *geometry)
{
    if (!is_fixed(geometry))
        return MAX_WARPS;
    return (geometry->size.x * geometry->size.y * geometry->size.z + LANES - 1) / LANES;
}

uint32_t widest_grid(const struct geometry *geometry)
{
    uint32_t blocks = UINT32_C(1) << 31;
    for (uint32_t threads = 1; is_fixed(geometry) && threads < geometry->size.x; threads *= 2)
        blocks /= 2;
    return blocks;
}

LLVMValueRef build_fits(const struct ir *ir, const struct geometry *geometry, const LLVMValueRef size[4])
{
    LLVMValueRef too_wide = build_compare(ir, LLVMIntUGT, size[3], constant(ir->i32, widest_grid(geometry)));
    LLVMValueRef misfit = build_resize(ir, too_wide, ir->i32);
    for (unsigned axis = 0; axis < 3; axis++)
        if (fixed_size(geometry, axis))
            misfit = build_binary(ir, LLVMOr, misfit,
                                  build_with_constant(ir, LLVMXor, size[axis], fixed_size(geometry, axis)));
    if (geometry->full) {
        LLVMValueRef threads = size[0];
        if (geometry->size.x)
            threads = build_binary(ir, LLVMMul, threads, build_binary(ir, LLVMMul, size[1], size[2]));
        misfit = build_binary(ir, LLVMOr, misfit, build_with_constant(ir, LLVMURem, threads, LANES));
    }
    return LLVMBuildIsNull(ir->builder, misfit, "");
}
