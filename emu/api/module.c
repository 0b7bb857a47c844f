/* module.c: loads and unloads modules and libraries. */
#include "emu/api/module.h"

#include "emu/api/properties.h"
#include "emu/core/module/module.h"
#include "emu/core/module/variables.h"
#include "emu/late/module.h"
#include "emu/ptx/image.h"
#include "emu/support/arithmetic.h"

static struct cushim_api_kind modules = {.object_bytes = sizeof(struct CUmod_st)};
static struct cushim_ranges by_code; /* under the API's lock */
static _Atomic size_t image_count;

static CUmodule find_by_code(const struct cushim_module *code)
{
    char *key = cushim_ranges_find(&by_code, code);
    return key ? (CUmodule)(key - offsetof(struct CUmod_st, key)) : NULL;
}

static void forget(CUmodule module)
{
    if (module->code)
        cushim_ranges_remove(&by_code, &module->key);
    image_count -= module->image != NULL;
    free(module->image);
    cushim_api_handle_destroy(module);
}

static CUmodule create(enum cushim_api_module_role role, const struct cushim_module *code, cudaError_t failure)
{
    CUSHIM_API_LOCKED;
    CUmodule module = cushim_api_handle_create(&modules);
    if (!module)
        return NULL;
    if (role == CUSHIM_API_LIBRARY || role == CUSHIM_API_PROGRAMS_OWN)
        module->handle.context = NULL;
    module->role = role;
    module->code = code;
    module->failure = failure;
    /* Some code of the program's own may have had this address until a dlclose. */
    while (code && !cushim_ranges_add(&by_code, &module->key, code, 1))
        forget(find_by_code(code));
    return module;
}

CUmodule cushim_api_module_of(const struct cushim_module *code)
{
    CUSHIM_API_LOCKED;
    CUmodule module = find_by_code(code);
    return module ? module : create(CUSHIM_API_PROGRAMS_OWN, code, cudaSuccess);
}

CUcontext cushim_api_context_of_code(const struct cushim_module *code)
{
    CUSHIM_API_LOCKED;
    CUmodule module = find_by_code(code);
    return module ? module->handle.context : NULL;
}

cudaError_t cushim_api_module_check(CUmodule module)
{
    return cushim_api_result(cushim_api_handle_is(module, &modules) ? module->failure : cudaErrorInvalidResourceHandle);
}

/* Loading */

/* Code for another GPU would compile, unless the PTX needs a later one, and then fail to load. */
static cudaError_t check_target(const struct cushim_api_jit *jit, const struct ptx_module *ptx)
{
    unsigned target = jit->target % CU_COMPUTE_ACCELERATED_TARGET_BASE;
    if (!jit->has_target || target == 10 * CUSHIM_H100(ComputeCapabilityMajor) + CUSHIM_H100(ComputeCapabilityMinor))
        return cudaSuccess;
    if (target < CU_TARGET_COMPUTE_30)
        return cudaErrorInvalidKernelImage;
    FOR_EACH (input, ptx->inputs)
        if (input->target > target)
            return cudaErrorInvalidPtx;
    return cudaErrorInvalidSource;
}

/* Unless `kept` is null, it gets an image from which to load the same again. */
static cudaError_t compile(const struct cushim_module **code, char **kept, const void *image, size_t size,
                           const char *path, const struct cushim_api_jit *jit)
{
    struct ptx_module ptx = {0};
    struct ptx_error error = {0};
    const char *name = path ? path : "PTX";
    bool is_linked =
        cushim_api_jit_add(jit, &ptx, image, size, name, &error) && cushim_ptx_link(&ptx, LINK_WHOLE, &error);
    cudaError_t err = is_linked ? check_target(jit, &ptx) : cudaSuccess;
    if (is_linked && !err && kept)
        err = cushim_api_memory_result((*kept = cushim_ptx_write_image(&ptx, &size)) != NULL);
    if (is_linked && !err)
        *code = cushim_late_load(&ptx, name, &error);
    cushim_ptx_free_module(&ptx);
    return err ? err : cushim_api_jit_report(jit, &error);
}

/* Copies could not share managed variables, as they must. Its contexts then take turns at the others. */
static bool needs_copies(const struct cushim_module *code)
{
    for (uint32_t i = 0; i < code->variable_count; i++)
        if (code->variables[i].kind == CUSHIM_VARIABLE_MANAGED)
            return false;
    return code->variable_count > 0;
}

static cudaError_t load_image(CUmodule *out, enum cushim_api_module_role role, const void *image, size_t size,
                              const char *path, const struct cushim_api_jit *jit)
{
    const struct cushim_module *code = NULL;
    char *kept = NULL;
    cudaError_t failure = compile(&code, role == CUSHIM_API_LIBRARY ? &kept : NULL, image, size, path, jit);
    if (failure && role != CUSHIM_API_LIBRARY)
        return cushim_api_result(failure);
    if (code && (role != CUSHIM_API_LIBRARY || needs_copies(code)))
        cushim_variables_keep_by_device(code);
    CUmodule module = create(role, code, failure);
    if (module && code && kept && needs_copies(code)) {
        module->image = kept;
        image_count++;
    } else {
        free(kept);
    }
    if (module)
        *out = module;
    else if (code)
        cushim_late_unload(code);
    return cushim_api_memory_result(module);
}

cudaError_t cushim_api_module_load(CUmodule *out, enum cushim_api_module_role role, const void *image, const char *path,
                                   const struct cushim_api_jit *jit)
{
    if (!out)
        return cushim_api_result(cudaErrorInvalidValue);
    if (image)
        return load_image(out, role, image, PTX_UNKNOWN_SIZE, NULL, jit);
    char *contents;
    size_t size;
    cudaError_t err = cushim_api_read_image_file(path, &contents, &size);
    if (err)
        return err;
    err = load_image(out, role, contents, size + 1, path, jit);
    free(contents);
    return err;
}

/* Unloading. It waits for kernels, so the code is first taken out under the lock. */

static cudaError_t take_code(const struct cushim_module **code, CUmodule module, enum cushim_api_module_role role)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_handle_is(module, &modules))
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    if (module->role != role || cushim_api_thread.in_host_function)
        return cushim_api_result(cudaErrorNotPermitted);
    cudaError_t err = role == CUSHIM_API_MODULE ? cushim_api_check_usable(module->handle.context->device) : cudaSuccess;
    if (err)
        return err;
    *code = module->code;
    forget(module);
    return cudaSuccess;
}

/* Of a module that belongs to this context, or is a copy of this library. One of them is null. */
static const struct cushim_module *take_any_code(const struct CUctx_st *context, CUmodule original)
{
    CUSHIM_API_LOCKED;
    for (struct cushim_api_handle *each = modules.live; each; each = each->next) {
        CUmodule module = (CUmodule)each;
        const struct cushim_module *code = module->code;
        if (context ? each->context == context : module->original == original) {
            forget(module);
            return code;
        }
    }
    return NULL;
}

static void unload_all(const struct CUctx_st *context, CUmodule original)
{
    for (const struct cushim_module *code; (code = take_any_code(context, original));)
        cushim_late_unload(code);
}

cudaError_t cushim_api_module_unload(CUmodule module, enum cushim_api_module_role role)
{
    const struct cushim_module *code = NULL;
    cudaError_t err = take_code(&code, module, role);
    if (code)
        cushim_late_unload(code);
    if (code && role == CUSHIM_API_LIBRARY)
        unload_all(NULL, module);
    return err;
}

/* The first user's variables are fresh again only if the device is about to be reset. Until then the primary context,
 * which can come back, must not be taken for their owner. */
void cushim_api_modules_reset(const struct CUctx_st *context)
{
    static struct CUctx_st gone;
    unload_all(context, NULL);
    CUSHIM_API_LOCKED;
    bool is_last = !cushim_api_any_context(context->device);
    for (struct cushim_api_handle *each = modules.live; each; each = each->next) {
        CUcontext *first = &((CUmodule)each)->first_users[context->device];
        if (is_last || *first == context)
            *first = is_last ? NULL : &gone;
    }
}

/* Copies of libraries */

static CUmodule find_local(CUmodule library)
{
    CUSHIM_API_LOCKED;
    CUcontext context = cushim_api_thread.context, *first = &library->first_users[context->device];
    if (!*first)
        *first = context;
    if (*first == context)
        return library;
    struct cushim_api_handle *each = modules.live;
    while (each && (each->context != context || ((CUmodule)each)->original != library))
        each = each->next;
    return (CUmodule)each;
}

/* Another thread of the context may have been quicker. Then this copy is merely unused. */
static CUmodule adopt(CUmodule library, CUmodule copy)
{
    CUSHIM_API_LOCKED;
    CUmodule earlier = find_local(library);
    if (!earlier)
        copy->original = library;
    return earlier ? earlier : copy;
}

cudaError_t cushim_api_localize_module(CUmodule *module)
{
    CUmodule library = *module;
    cudaError_t err = library->image ? cushim_api_enter(NULL) : cudaSuccess;
    if (err || !library->image || (*module = find_local(library)))
        return err;
    err = load_image(module, CUSHIM_API_COPY_OF_LIBRARY, library->image, PTX_UNKNOWN_SIZE, library->code->source,
                     &(struct cushim_api_jit){0});
    if (!err)
        *module = adopt(library, *module);
    return err;
}

/* What has been set for a kernel holds for each of its functions that has no setting of its own. */
static bool inherit_attributes(struct cushim_function *function, const struct cushim_function *kernel, int device)
{
    const struct cushim_attributes *all = function->attributes;
    unsigned own = all ? all[device].are_set & ~all[device].are_inherited : 0;
    FOR_EACH_BIT (which, kernel->attributes ? kernel->attributes[device].are_set & ~own : 0) {
        if (!cushim_function_set_attribute(function, device, which,
                                           cushim_function_attribute(kernel, device, which, 0)))
            return false;
        function->attributes[device].are_inherited |= 1U << which;
    }
    return true;
}

static CUmodule find_by_kernel(const struct cushim_function *function)
{
    CUSHIM_API_LOCKED;
    return find_by_code(function->module);
}

cudaError_t cushim_api_localize_kernel(const void **kernel)
{
    const struct cushim_function *function = image_count ? cushim_function_by_handle(*kernel) : NULL;
    CUmodule module = function ? find_by_kernel(function) : NULL;
    cudaError_t err = module ? cushim_api_localize_module(&module) : cudaSuccess;
    if (err || !module || module->code == function->module)
        return err;
    *kernel = &module->code->kernels[function->kernel - function->module->kernels];
    return cushim_api_memory_result(
        inherit_attributes(cushim_function_by_handle(*kernel), function, cushim_api_thread.device));
}
