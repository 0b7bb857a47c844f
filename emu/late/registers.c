/* registers.c: asks ptxas, if there is one. That can take longer than the lowering, so first it looks for a
 * reason why the count must be harmless. */
#include "config.h"

#include "emu/late/registers.h"

#include "emu/core/os/report.h"
#include "emu/core/sched/process.h"
#include "emu/late/tool.h"
#include "emu/support/arithmetic.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = 512, WORD_BYTES = 64, REGISTER_BITS = 32, MOST_REGISTERS = 255 };

static bool find_ptxas(char path[PATH_MAX])
{
    const char *chosen = secure_getenv("CUSHIM_PTXAS"), *nvcc = CUSHIM_FRONTEND_NVCC;
    if (chosen && *chosen)
        snprintf(path, PATH_MAX, "%s", chosen);
    else
        snprintf(path, PATH_MAX, "%.*sptxas", (int)(basename(nvcc) - nvcc), nvcc);
    return strchr(path, '/') && access(path, X_OK) == 0;
}

/* It says "Used 40 registers" of the one kernel. PTX that it refuses is no reason to ask again. */
static bool keep_count(struct cushim_child *child)
{
    const char *used = strstr(child->log, ": Used ");
    free(child->output);
    child->output = used ? strndup(used + strlen(": Used "), strcspn(used, "\n") - strlen(": Used ")) : strdup("");
    child->output_bytes = child->output ? strlen(child->output) : 0;
    return child->output && (used || strstr(child->log, "fatal"));
}

static int ask(const struct late_kernel *kernel, const char *ptxas)
{
    char name[NAME_BYTES], purpose[2 * NAME_BYTES], limit[WORD_BYTES];
    snprintf(purpose, sizeof purpose, "counting the registers of kernel %s",
             cushim_report_name(kernel->symbol->name, name, sizeof name));
    unsigned most = kernel->symbol->function->options.max_registers;
    snprintf(limit, sizeof limit, "--maxrregcount=%u", most);
    const char *architecture = kernel->symbol->input->is_specific ? "-arch=sm_90a" : "-arch=sm_90";
    const char *words[] = {ptxas, architecture, "-v", "/proc/self/fd/0", "-o", "/proc/self/fd/1", most ? limit : NULL,
                           NULL};
    struct ptx_slice slice;
    struct late_product product;
    int count = 0;
    if (cushim_late_slice(kernel, &slice) &&
        cushim_late_produce(&(struct late_job){words, NULL, &slice, purpose, ".registers", keep_count}, &product)) {
        count = (int)smaller(strtoul(product.bytes, NULL, 10), MOST_REGISTERS);
        cushim_late_free_product(&product);
    }
    cushim_ptx_free_slice(&slice);
    return count;
}

/* What a kernel that calls nothing would take if no register were ever used again. */
static int count_virtual(const struct symbol *kernel)
{
    const struct ptx_function *function = kernel->function;
    struct ptx_program program = {0};
    struct ptx_error error;
    if (function->callees.count || function->calls_indirectly || !cushim_ptx_parse_body(kernel, &program, &error))
        return MOST_REGISTERS;
    uint64_t count = 0;
    FOR_EACH (symbol, program.outermost->symbols)
        count += round_up(symbol->bits, REGISTER_BITS) / REGISTER_BITS;
    /* Inner scopes have registers too, and each statement sets at most a few. */
    FOR_EACH (statement, program.statements)
        count += statement.scope != program.outermost;
    cushim_ptx_free_program(&program);
    return (int)smaller(count, MOST_REGISTERS);
}

static bool is_plainly_within(struct late_kernel *kernel, uint32_t harmless)
{
    const struct ptx_function *function = kernel->symbol->function;
    unsigned most = function->directives.maxnreg ? function->directives.maxnreg : function->options.max_registers;
    if (most && most <= harmless)
        return true;
    if (kernel->virtual_registers < 0)
        kernel->virtual_registers = count_virtual(kernel->symbol);
    return (uint32_t)kernel->virtual_registers <= harmless;
}

uint32_t cushim_late_count_registers(const struct cushim_kernel *listed, uint32_t harmless)
{
    struct late_kernel *kernel = late_kernel_of(listed);
    if (kernel->registers >= 0)
        return kernel->registers;
    if (harmless && is_plainly_within(kernel, harmless))
        return 0;
    char ptxas[PATH_MAX];
    cushim_process_prepare();
    pthread_mutex_lock(&kernel->lock);
    if (kernel->registers < 0)
        kernel->registers = find_ptxas(ptxas) ? ask(kernel, ptxas) : 0;
    pthread_mutex_unlock(&kernel->lock);
    return kernel->registers;
}
