/* compile.c: choose the compiler for a source, by its language, the back end and the engine. */
#include "tools/cc/compile.h"
#include "config.h"

enum backend host_backend(const struct request *request)
{
    if (request->backend != BACKEND_ALL)
        return request->backend;
    return HAVE_CUDA ? BACKEND_CUDA : HAVE_HIP ? BACKEND_HIP : BACKEND_EMU;
}

static void compile_for(enum backend backend, const struct job *job)
{
    if (backend == BACKEND_CUDA)
        compile_with_nvcc(job);
    else if (backend == BACKEND_EMU && job->request->frontend == FRONTEND_NVCC)
        compile_to_ptx(job);
    else if (job->language != LANGUAGE_CUDA)
        compile_host(job);
    else if (backend == BACKEND_HIP)
        compile_with_hipcc(job);
    else if (job->request->engine == ENGINE_PORTABLE)
        compile_portable(job);
    else if (job->request->goal >= GOAL_PTX)
        write_prebuilt_image(job);
    else
        compile_with_llvm(job);
}

/* One object: the GPU compiler's, and the emulator's copy of its kernels. */
static void compile_for_both(enum backend gpu, const struct job *job)
{
    struct job emulated = *job, native = *job;
    emulated.output = scratch_path("emu.o");
    emulated.device_only = true;
    native.output = job->request->goal <= GOAL_OBJECT ? scratch_path("gpu.o") : job->output;
    compile_for(gpu, &native);
    compile_for(BACKEND_EMU, &emulated);
    if (job->request->goal > GOAL_OBJECT) {
        prepend_skipped(job, emulated.output);
        return;
    }

    struct words command =
        words_of(host_compiler(job->request), "-r", "-nostdlib", native.output, emulated.output, "-o", job->output);
    begin_output(job->output);
    run_or_exit(&command);
}

void compile(const struct job *job)
{
    const struct request *request = job->request;
    enum backend backend = host_backend(request);
    if (backend == BACKEND_EMU && request->frontend != FRONTEND_NVCC)
        watch_for_missing_cccl(job);
    if (HAVE_EMULATION && request->backend == BACKEND_ALL && backend != BACKEND_EMU && job->language == LANGUAGE_CUDA)
        compile_for_both(backend, job);
    else
        compile_for(backend, job);
}
