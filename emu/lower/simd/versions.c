/* versions.c: choose the geometries for which a kernel gets simd code.
 *
 * Where the host code shows the block size of every launch, each gets a version with that size as a constant. Other
 * launches try versions for the usual widths, then one for rows of any width, then one that knows nothing. Each costs
 * time to compile, so the heavier the kernel and the less likely such a launch, the fewer of them it gets:
 *
 *     a short kernel of x and y, of unknown size      32 wide, 16 wide, 8 wide, any width, irregular
 *     a long one that shuffles                        32 wide, irregular
 *     a kernel of x, launched with 256 threads        256, any width */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

/* Narrower rows waste too many lanes if each has lanes of its own. */
enum { NARROWEST_FIXED_ROW = 5, NARROWEST_ROW = 8 };

struct survey {
    size_t weight;
    uint32_t registers; /* a set of enum cushim_register */
    bool has_barrier, has_collective;
    bool minds_warps; /* it could tell which threads run together */
};

static bool minds_warps(LLVMValueRef instruction)
{
    if (moves_stack(instruction))
        return true;
    if (opcode_of(instruction) != LLVMCall)
        return is_volatile(instruction);
    switch (primitive_of(instruction)) {
    case PRIMITIVE_READ_REGISTER:
        return constant_argument(instruction, 0) == CUSHIM_THREAD_RANK ||
               constant_argument(instruction, 0) == CUSHIM_LANE;
    case PRIMITIVE_ATOMIC_ADD_FLOAT:
    case PRIMITIVE_TRAP:
        return false;
    default:
        return !has_trait(instruction, IS_PURE | IS_BARRIER) && !is_call_to(instruction, "llvm.") &&
               !is_pure_call(instruction);
    }
}

static struct survey survey_kernel(const struct kernel *kernel)
{
    struct survey survey = {0};
    FOR_EACH_IN_FUNCTION (instruction, kernel->run_thread) {
        survey.weight += address_of(instruction) || LLVMIsATerminatorInst(instruction) ? ACCESS_WEIGHT : 1;
        survey.has_barrier |= has_trait(instruction, IS_BARRIER);
        survey.has_collective |= has_trait(instruction, IS_COLLECTIVE);
        survey.minds_warps |= minds_warps(instruction);
        if (primitive_of(instruction) == PRIMITIVE_READ_REGISTER)
            survey.registers |= UINT32_C(1) << constant_argument(instruction, 0);
    }
    return survey;
}

static struct geometry padded_geometry(struct cushim_xyz size, const struct survey *survey)
{
    struct geometry padded = {.size = size, .rows = 1, .is_padded = true, .keeps_warps = survey->has_barrier};
    while (size.x && padded.rows < MAX_ROWS && 2 * padded.rows * size.x <= LANES)
        padded.rows *= 2;
    return padded;
}

static struct geometry fixed_geometry(struct cushim_xyz size, const struct survey *survey)
{
    struct geometry geometry = {.size = size, .rows = 1, .full = size.x * size.y * size.z % LANES == 0};
    if (size.x % LANES == 0 || size.y * size.z == 1)
        return geometry;
    if (size.x >= LANES / MAX_ROWS && LANES % size.x == 0) {
        geometry.rows = LANES / size.x;
        return geometry;
    }
    struct geometry padded = padded_geometry(size, survey);
    if (!survey->minds_warps && size.x >= NARROWEST_FIXED_ROW &&
        (!padded.keeps_warps || most_warps(&padded) <= MAX_WARPS))
        return padded;
    geometry.irregular = !is_column(&geometry);
    return geometry;
}

static bool has_constant_launches(const struct kernel *kernel)
{
    bool all_constant = kernel->launches.count <= MOST_FIXED_VERSIONS;
    FOR_EACH (launched, kernel->launches)
        all_constant &= is_fixed(&(struct geometry){.size = launched});
    return all_constant;
}

/* A block is taken to have one row or layer unless the kernel asks about them, or a launch shows more. */
static struct cushim_xyz usual_size(const struct kernel *kernel, const struct survey *survey)
{
    enum { LAYER = 1 << CUSHIM_THREAD_Z | 1 << CUSHIM_THREAD_RANK, ROW = 1 << CUSHIM_THREAD_Y | LAYER };
    struct cushim_xyz size = {.y = !(survey->registers & ROW), .z = !(survey->registers & LAYER)};
    FOR_EACH (launched, kernel->launches) {
        size.y &= launched.y <= 1;
        size.z &= launched.z <= 1;
    }
    return size;
}

/* The versions for sizes that are not constants. */
struct plan {
    geometry_list *geometries;
    const struct kernel *kernel;
    const struct survey *survey;
    struct cushim_xyz size; /* the usual one */
    bool is_line;           /* that has one row */
    bool is_spare;          /* the file's own launches need none of them */
    size_t room;            /* for fast versions, in multiples of the kernel's weight */
};

static size_t room_for_versions(const struct kernel *kernel, const struct survey *survey, bool is_spare)
{
    enum { SIZES = 1 << CUSHIM_BLOCK_SIZE_X | 1 << CUSHIM_BLOCK_SIZE_Y | 1 << CUSHIM_BLOCK_SIZE_Z };
    if (!is_spare)
        return LONG_KERNEL / survey->weight;
    /* A kernel that never asks for its block's size was written for the one that its file gives it. */
    return kernel->is_exported && survey->registers & SIZES ? SPARE_WEIGHT / survey->weight : 0;
}

static bool has_bounds_of_whole_warps(const struct kernel *kernel)
{
    return kernel->max_threads && kernel->max_threads % LANES == 0;
}

/* Each row of a warp has scalar code of its own, and a branch on threadIdx.y needs masks. */
static size_t cost_of_rows(unsigned rows)
{
    return rows + (rows > 1);
}

static bool is_hardly_needed(const struct plan *plan, const struct geometry *geometry)
{
    if (plan->is_spare)
        return !plan->kernel->is_exported || geometry->irregular;
    bool is_for_whole_warps = plan->survey->has_collective || has_bounds_of_whole_warps(plan->kernel);
    return (geometry->irregular && plan->is_line) ||
           (geometry->is_fallback && is_for_whole_warps && plan->survey->weight > LONG_KERNEL);
}

static void add_version(struct plan *plan, struct geometry geometry)
{
    size_t cost = cost_of_rows(geometry.rows);
    geometry.is_compact = plan->room < cost || geometry.irregular;
    geometry.is_fallback = plan->is_spare || (!geometry.full && plan->geometries->count);
    geometry.is_cold = is_hardly_needed(plan, &geometry);
    plan->room -= MIN(cost, plan->room);
    APPEND(plan->geometries, geometry);
}

static bool wants_full_warps(const struct plan *plan, unsigned rows)
{
    const struct survey *survey = plan->survey;
    if (plan->is_line && rows > 1)
        return false;
    /* For a kernel whose threads work alone, padded rows serve wide blocks nearly as well. */
    if (plan->is_spare)
        return plan->room > cost_of_rows(rows) && (rows > 1 || survey->minds_warps || survey->has_barrier);
    if (survey->weight <= LONG_KERNEL)
        return true;
    if (plan->is_line)
        return has_bounds_of_whole_warps(plan->kernel);
    /* A row of a kernel with collectives is nearly always a warp. */
    return rows == 1 || (rows == 2 && !survey->has_collective);
}

/* Rows of a kernel that never tells them apart all do the same, so it has little use for an irregular version. */
static void add_last_versions(struct plan *plan)
{
    const struct survey *survey = plan->survey;
    struct geometry padded = padded_geometry((struct cushim_xyz){0}, survey);
    if (!survey->minds_warps && !padded.keeps_warps && (plan->is_line || plan->is_spare)) {
        add_version(plan, padded);
        return;
    }
    bool has_room = plan->room;
    padded.least_width = has_room ? NARROWEST_ROW : 0;
    if (!survey->minds_warps && (plan->is_line || has_room))
        add_version(plan, padded);
    else if (plan->is_line)
        add_version(plan, (struct geometry){.size = plan->size, .rows = 1});
    if (!plan->is_line || has_room)
        add_version(plan, (struct geometry){.rows = 1, .irregular = true});
}

geometry_list choose_geometries(const struct unit *unit, const struct kernel *kernel)
{
    geometry_list geometries = {0};
    /* Flattened code is long, and little in it is uniform in any block. */
    if (waits_in_call(unit, kernel->run_thread)) {
        APPEND(&geometries, (struct geometry){.rows = 1, .irregular = true, .is_compact = true});
        return geometries;
    }
    struct survey survey = survey_kernel(kernel);
    bool is_constant = has_constant_launches(kernel);
    for (size_t i = 0; is_constant && i < kernel->launches.count; i++) {
        APPEND(&geometries, fixed_geometry(kernel->launches.items[i], &survey));
        geometries.items[i].is_compact = survey.weight > LONG_KERNEL;
    }
    /* Whoever names a size asks again for the next. */
    if (is_fixed(&(struct geometry){.size = unit->options.block}))
        return geometries;

    struct cushim_xyz size = usual_size(kernel, &survey);
    struct plan plan = {
        .geometries = &geometries,
        .kernel = kernel,
        .survey = &survey,
        .size = size,
        .is_line = size.y && size.z,
        .is_spare = is_constant,
        .room = room_for_versions(kernel, &survey, is_constant),
    };
    for (unsigned rows = 1; rows <= MAX_ROWS; rows *= 2) {
        size.x = rows > 1 ? LANES / rows : 0;
        if (wants_full_warps(&plan, rows))
            add_version(&plan, (struct geometry){.size = size, .rows = rows, .full = true});
    }
    add_last_versions(&plan);
    return geometries;
}
