/* module.c: loads and unloads modules and libraries. */
#include "emu/api/module.h"

#include "emu/api/properties.h"
#include "emu/late/module.h"

static struct cushim_api_kind modules = {.object_bytes = sizeof(struct CUmod_st)};
static struct cushim_ranges by_code; /* under the API's lock */

static CUmodule find_by_code(const struct cushim_module *code)
{
    char *key = cushim_ranges_find(&by_code, code);
    return key ? (CUmodule)(key - offsetof(struct CUmod_st, key)) : NULL;
}

static void forget(CUmodule module)
{
    if (module->code)
        cushim_ranges_remove(&by_code, &module->key);
    cushim_api_handle_destroy(module);
}

static CUmodule create(enum cushim_api_module_role role, const struct cushim_module *code, cudaError_t failure)
{
    CUSHIM_API_LOCKED;
    CUmodule module = cushim_api_handle_create(&modules);
    if (!module)
        return NULL;
    if (role != CUSHIM_API_MODULE)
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

static cudaError_t compile(const struct cushim_module **code, const void *image, size_t size, const char *path,
                           const struct cushim_api_jit *jit)
{
    struct ptx_module ptx = {0};
    struct ptx_error error = {0};
    const char *name = path ? path : "PTX";
    bool is_linked =
        cushim_api_jit_add(jit, &ptx, image, size, name, &error) && cushim_ptx_link(&ptx, LINK_WHOLE, &error);
    cudaError_t err = is_linked ? check_target(jit, &ptx) : cudaSuccess;
    if (is_linked && !err)
        *code = cushim_late_load(&ptx, name, &error);
    cushim_ptx_free_module(&ptx);
    return err ? err : cushim_api_jit_report(jit, &error);
}

static cudaError_t load_image(CUmodule *out, enum cushim_api_module_role role, const void *image, size_t size,
                              const char *path, const struct cushim_api_jit *jit)
{
    const struct cushim_module *code = NULL;
    cudaError_t failure = compile(&code, image, size, path, jit);
    if (failure && role == CUSHIM_API_MODULE)
        return cushim_api_result(failure);
    CUmodule module = create(role, code, failure);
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

cudaError_t cushim_api_module_unload(CUmodule module, enum cushim_api_module_role role)
{
    const struct cushim_module *code = NULL;
    cudaError_t err = take_code(&code, module, role);
    if (code)
        cushim_late_unload(code);
    return err;
}

static const struct cushim_module *take_any_code(const struct CUctx_st *context)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_handle *each = modules.live;
    while (each && each->context != context)
        each = each->next;
    if (!each)
        return NULL;
    const struct cushim_module *code = ((CUmodule)each)->code;
    forget((CUmodule)each);
    return code;
}

void cushim_api_modules_reset(const struct CUctx_st *context)
{
    for (const struct cushim_module *code; (code = take_any_code(context));)
        cushim_late_unload(code);
}
