/* frontend.c: choose what reads a CUDA source for the simd and fiber engines: nvcc, whose PTX is lowered when a kernel
 * is first launched, or clang, whose IR is lowered at once. */
#include "config.h"

#include "tools/cc/request.h"

#include <stdlib.h>

/* These need the source, or kernels that are finished before the program runs. */
static const char *option_that_needs_clang(const struct request *request)
{
    if (request->check)
        return "--check";
    if (request->coverage)
        return "--coverage";
    if (request->cpu && !equal(request->cpu, "native"))
        return "--cpu";
    if (has_word(&request->host_options, "-static"))
        return "-Xcompiler=-static";
    return request->target ? "--target" : NULL;
}

static enum frontend default_frontend(const struct request *request)
{
    if (request->exact_math)
        return FRONTEND_NVCC;
    if (option_that_needs_clang(request) || request->device_debug || request->backend == BACKEND_ALL)
        return FRONTEND_CLANG;
    const char *name = getenv("CUSHIM_FRONTEND");
    name = name && *name ? name : CUSHIM_DEFAULT_FRONTEND;
    if (!equal(name, "nvcc") && !equal(name, "clang"))
        fail("CUSHIM_FRONTEND takes nvcc or clang, not '%s'", name);
    return equal(name, "nvcc") ? FRONTEND_NVCC : FRONTEND_CLANG;
}

enum frontend choose_frontend(const struct request *request)
{
    if (request->backend != BACKEND_EMU && request->backend != BACKEND_ALL)
        return FRONTEND_NONE;
    if (request->engine == ENGINE_PORTABLE) {
        if (request->frontend == FRONTEND_NVCC && HAVE_LLVM)
            fail("--engine=portable reads the source itself, so it cannot have --frontend=nvcc");
        return request->frontend == FRONTEND_NVCC ? FRONTEND_NVCC : FRONTEND_NONE;
    }
    return request->frontend == FRONTEND_NONE ? default_frontend(request) : request->frontend;
}

static void check_exact_math(const struct request *request)
{
    if (!HAVE_NVCC_FRONTEND)
        fail("--exact-math needs nvcc, which needs no GPU; run ./bootstrap build --with-nvcc to install one, or "
             "configure --with-nvcc");
    if (request->frontend == FRONTEND_CLANG)
        fail("--exact-math needs --frontend=nvcc");
    if (option_that_needs_clang(request))
        fail("--exact-math needs --frontend=nvcc, but %s needs --frontend=clang", option_that_needs_clang(request));
}

void check_frontend(const struct request *request)
{
    if (request->exact_math && request->frontend != FRONTEND_NONE)
        check_exact_math(request);
    if (request->frontend != FRONTEND_NVCC)
        return;
    if (!HAVE_NVCC_FRONTEND)
        fail("this cushim has no nvcc front end; configure it --with-nvcc, or run ./bootstrap build --with-nvcc");
    if (option_that_needs_clang(request))
        fail("%s needs --frontend=clang", option_that_needs_clang(request));
}

void mention_nvcc_frontend(const struct request *request)
{
    if (HAVE_NVCC_FRONTEND && !option_that_needs_clang(request))
        note("clang read this file, and takes less than nvcc does; --frontend=nvcc has nvcc read it");
}
