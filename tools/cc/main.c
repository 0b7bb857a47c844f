/* main.c: cushim-cc, which takes nvcc's command line: check the request, compile each source, and link. */
#include "config.h"

#include "tools/cc/compile.h"
#include "tools/cc/rewrite/rules.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void require_built(const struct request *request)
{
    enum backend backend = request->backend;
    if (backend == BACKEND_EMU && !HAVE_EMULATION)
        fail("this cushim has no emu back end; configure it --with-emulation");
    if (backend == BACKEND_CUDA && !HAVE_CUDA)
        fail("this cushim has no cuda back end; configure it --with-cuda");
    if (backend == BACKEND_HIP && !HAVE_HIP)
        fail("this cushim has no hip back end; configure it --with-hip");
    if ((backend == BACKEND_EMU || backend == BACKEND_ALL) && request->engine != ENGINE_PORTABLE && !HAVE_LLVM)
        fail("this cushim has only the portable engine; configure it --with-llvm (Debian: clang-19 llvm-19-dev)");
}

static void check_request(const struct request *request)
{
    require_built(request);
    check_frontend(request);
    refuse_shell_syntax(request);
    if (!request->inputs.count)
        fail("no input files; see --help");
    if (request->goal == GOAL_GPU_CODE && request->backend != BACKEND_CUDA)
        fail("%s makes code for a GPU, so it needs --backend=cuda", request->goal_option);
    if (request->goal >= GOAL_PTX && request->backend != BACKEND_CUDA &&
        (request->backend != BACKEND_EMU || request->engine == ENGINE_PORTABLE))
        fail("%s needs --backend=cuda, or --backend=emu on the simd or fiber engine", request->goal_option);
    if (request->check && request->backend != BACKEND_EMU)
        fail("--check runs on the emulator alone, so it needs --backend=emu");
    if (request->coverage && request->backend != BACKEND_EMU)
        fail("--coverage counts on the emulator alone, so it needs --backend=emu");
    if (request->nvcc_only_option && request->backend != BACKEND_CUDA && request->frontend != FRONTEND_NVCC)
        fail("%s changes how NVIDIA's compiler makes code, so it needs --frontend=nvcc or --backend=cuda",
             request->nvcc_only_option);
    if (request->backend == BACKEND_EMU)
        check_ptxas_options(request);
    if (request->goal >= GOAL_OBJECT && request->output && request->inputs.count > 1)
        fail("%s with -o takes one source, not %zu", request->goal_option, request->inputs.count);
    FOR_EACH (input, request->inputs) {
        if (input[0] != '-' && access(input, R_OK) != 0)
            fail("cannot read %s: %s", input, strerror(errno));
        if (request->output && is_file(input) && is_same_file(input, request->output))
            fail("the output would overwrite the input %s", input);
    }
}

static bool has_extension(const char *path, const char *extensions)
{
    struct words list = split(extensions, " ");
    return has_word(&list, extension_of(path));
}

/* LANGUAGE_UNKNOWN is for the linker. */
static enum language language_of(const struct request *request, const char *input)
{
    if (input[0] == '-' || has_extension(input, ".o .obj .a .lib .so") || strstr(name_of(input), ".so."))
        return LANGUAGE_UNKNOWN;
    if (request->language != LANGUAGE_UNKNOWN)
        return request->language;
    if (has_extension(input, ".cu .CU"))
        return LANGUAGE_CUDA;
    if (!has_extension(input, ".c .cc .cpp .cxx .c++ .C .CPP"))
        fail("cannot tell what %s is from its extension; name its language with -x cu, -x c++ or -x c", input);
    if (looks_like_cuda(&read_source(input)->tokens)) {
        note("%s holds CUDA, so it is compiled as if it were a .cu file", input);
        return LANGUAGE_CUDA;
    }
    return has_extension(input, ".c") ? LANGUAGE_C : LANGUAGE_CXX;
}

static const char *in_output_folder(const struct request *request, const char *name)
{
    return request->output_folder ? format("%s/%s", request->output_folder, name) : name;
}

static const char *output_of_source(const struct request *request, const char *input)
{
    if (request->goal < GOAL_OBJECT)
        return scratch_path(format("%s.o", stem_of(input)));
    if (request->goal == GOAL_PREPROCESS || request->goal == GOAL_DEPENDENCIES)
        return scratch_path(format("%s.ii", stem_of(input)));
    if (request->output)
        return request->output;
    const char *extension = request->goal == GOAL_OBJECT ? "o" : request->goal_option + 1;
    return in_output_folder(request, format("%s.%s", stem_of(input), extension));
}

/* To standard output if there is no path. */
static void write_output(const char *path, const char *text)
{
    if (path && !equal(path, "-"))
        write_file(path, text, strlen(text));
    else
        fputs(text, stdout);
}

static void write_dependencies(const struct job *job)
{
    const struct request *request = job->request;
    const char *target = in_output_folder(request, format("%s.o", stem_of(job->input))), *path = request->output;
    if (request->goal != GOAL_DEPENDENCIES) {
        target = request->output ? request->output : target;
        path = format("%s/%s.d", folder_of(target), stem_of(target));
    }
    if (ccache_guard())
        add_prerequisite(job, ccache_guard());
    write_output(request->dependency_file ? request->dependency_file : path,
                 rule_for(job, request->dependency_target ? request->dependency_target : target));
}

/* Caches take this text for all that decides the object. Line markers disturb no other reader. */
static void write_preprocessed(const struct job *job)
{
    const char *guard = ccache_guard() ? format("# 1 \"%s\"\n", ccache_guard()) : "";
    write_output(job->request->output,
                 format("# 1 \"<%s>\"\n%s%s", identity_of(job->request), guard, read_file(job->output).bytes));
}

/* Beside the object, or in the output folder if that is a temporary one. */
static const char *coverage_stem(const struct job *job)
{
    if (job->request->goal == GOAL_OBJECT)
        return absolute_path(format("%s/%s", folder_of(job->output), stem_of(job->output)));
    return absolute_path(in_output_folder(job->request, name_of(job->input)));
}

/* Returns what the linker should get in the input's place. */
static const char *build_input(const struct request *request, const char *input)
{
    struct job job = {.request = request, .input = input, .language = language_of(request, input)};
    if (job.language == LANGUAGE_UNKNOWN)
        return input;
    if (request->goal >= GOAL_PTX && job.language != LANGUAGE_CUDA)
        fail("%s needs a CUDA source; if %s is one, add -x cu", request->goal_option, input);
    job.output = output_of_source(request, input);
    struct words prerequisites = {0};
    if (request->goal == GOAL_DEPENDENCIES || request->write_dependencies)
        job.prerequisites = &prerequisites;
    if (request->coverage && request->goal <= GOAL_OBJECT)
        job.coverage_stem = coverage_stem(&job);
    compile(&job);
    if (request->goal == GOAL_PREPROCESS && !request->dry_run)
        write_preprocessed(&job);
    if (job.prerequisites && !request->dry_run)
        write_dependencies(&job);
    finish_output();
    return job.output;
}

static const char *final_output(const struct request *request)
{
    static const char *const defaults[] = {
        [GOAL_LINK] = "a.out", [GOAL_ARCHIVE] = "a.a", [GOAL_DEVICE_LINK] = "a_dlink.o"};
    return request->output ? request->output : in_output_folder(request, defaults[request->goal]);
}

/* -run may be given a finished program. Meson does so, and puts quotes around its name. */
static const char *program_to_run(const struct request *request)
{
    if (!request->run || request->inputs.count != 1)
        return NULL;
    const char *input = request->inputs.items[0];
    if (!is_file(input))
        input = replace_all(input, "\"", "");
    bool named_as_program = !*extension_of(input) || has_extension(input, ".exe .out");
    return named_as_program && access(input, X_OK) == 0 ? input : NULL;
}

static int run_program(const struct request *request, const char *path)
{
    struct words command = words_of(absolute_path(path));
    add_all(&command, &request->run_arguments);
    int status = run(&command);
    report_signal(path, status);
    return status;
}

/* Builds ask which compiler nvcc stands on by -Xcompiler -dumpfullversion, with an input that need not exist. */
static void answer_for_host_compiler(const struct request *request)
{
    struct words questions = split("--version -dumpfullversion -dumpmachine -dumpversion", " ");
    struct words command = words_of(host_compiler(request));
    FOR_EACH (option, request->host_options)
        if (has_word(&questions, option))
            add(&command, option);
    if (command.count > 1 && !request->dry_run)
        become(&command);
}

int main(int argc, char **argv)
{
    check_output_at_exit();
    struct request request = parse_request((const char *const *)argv + (argc > 0));
    if (request.identified_compiler) {
        printf("%s %s\n", digest_of_file(request.identified_compiler), identity_of(&request));
        return EXIT_SUCCESS;
    }
    answer_for_host_compiler(&request);
    if (request.verbose || request.dry_run) {
        show_commands(request.dry_run);
        describe_toolkit(&request);
    }
    if (program_to_run(&request))
        return run_program(&request, program_to_run(&request));
    check_request(&request);
    if (request.dry_run && request.keep) {
        show_replayable_command(&request);
        return EXIT_SUCCESS;
    }
    prepare_for_target(&request);
    if (request.keep)
        keep_scratch_in(request.keep_folder ? request.keep_folder : ".");

    struct words objects = {0};
    FOR_EACH (input, request.inputs)
        add(&objects, build_input(&request, input));
    if (request.goal >= GOAL_OBJECT)
        return EXIT_SUCCESS;
    link_inputs(&request, &objects, final_output(&request));
    return request.run ? run_program(&request, final_output(&request)) : EXIT_SUCCESS;
}
