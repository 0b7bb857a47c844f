/* unit.c: has cushim-lower make a shared object of a kernel, and fills in its links.
 *
 * The dynamic loader maps it, so that debuggers, profilers and our own reports find its lines and unwind through it. */
#include "emu/late/unit.h"

#include "emu/core/os/files.h"
#include "emu/core/os/host.h"
#include "emu/core/os/image.h"
#include "emu/core/os/report.h"
#include "emu/late/functions.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = 512, WORD_BYTES = 64, MOST_WORDS = 12 };

/* Lowering */

/* ld writes the sections' headers last. */
static bool is_whole(const char *bytes, size_t size)
{
    const ElfW(Ehdr) *header = (const void *)bytes;
    return size > sizeof *header && header->e_shoff + (size_t)header->e_shnum * header->e_shentsize == size;
}

static bool finish_lowering(struct cushim_child *child)
{
    fputs(child->log, stderr);
    return is_whole(child->output, child->output_bytes);
}

static bool lower(const struct late_kernel *kernel, struct late_mode mode, const char *folder,
                  struct late_object *object)
{
    if (!folder) {
        cushim_report_error(NULL, "cannot find cushim-lower; set CUSHIM_TOOLKIT to cushim's folder lib/cushim");
        return false;
    }
    char tool[PATH_MAX], library[PATH_MAX], block[WORD_BYTES], name[NAME_BYTES], purpose[2 * NAME_BYTES];
    snprintf(tool, sizeof tool, "%s/cushim-lower", folder);
    snprintf(library, sizeof library, "--library=%s/device.bc", folder);
    snprintf(block, sizeof block, "--block=%u,%u,%u", mode.block.x, mode.block.y, mode.block.z);
    const char *sides = strchr(block, '=') + 1;
    snprintf(purpose, sizeof purpose, "lowering %skernel %s for %s%s", mode.is_twin ? "the twin of " : "",
             cushim_report_name(kernel->symbol->name, name, sizeof name),
             !mode.is_simd  ? "fibers"
             : mode.block.x ? "blocks of "
                            : "any block",
             mode.block.x ? sides : "");

    const char *words[MOST_WORDS] = {tool,  "--late",         mode.is_simd ? "--engine=simd" : "--engine=fiber",
                                     block, library,          "/proc/self/fd/0",
                                     "-o",  "/proc/self/fd/1"};
    const char **next = words;
    while (*next)
        next++;
    if (mode.is_twin)
        *next++ = "--twin";
    if (kernel->module->wants_exact_math)
        *next++ = "--exact-math";
    *next = kernel->module->cpu_option;
    const struct late_job job = {words, strchr(library, '=') + 1, &object->slice, purpose, ".so", finish_lowering};
    return cushim_late_produce(&job, &object->product);
}

/* Loading */

enum attempt { LOADED, TAKEN, REFUSED };

/* The loader hands out one copy for each path, and two modules may hold the same kernel. */
static enum attempt take(const char *path, struct late_unit *unit)
{
    unit->library = cushim_library_load(path);
    if (!unit->library)
        return REFUSED;
    unit->table = cushim_library_find(unit->library, CUSHIM_UNIT_SYMBOL);
    if (unit->table && !atomic_exchange(&unit->table->is_taken, true))
        return LOADED;
    cushim_library_unload(unit->library);
    return TAKEN;
}

/* The file stays open, since its lines are read only when they are needed. A number is in use as a path if the program
 * has closed another unit's file. */
static bool load_from_memory(const struct late_product *product, struct late_unit *unit)
{
    enum attempt attempt = TAKEN;
    for (unit->file = cushim_memory_file(product->bytes, product->size); unit->file >= 0;) {
        char path[WORD_BYTES];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", cushim_host_process_number(), unit->file);
        attempt = take(path, unit);
        if (attempt != TAKEN)
            break;
        unit->file = cushim_file_duplicate(unit->file);
    }
    if (attempt == LOADED)
        return true;
    cushim_report_error(NULL, "cannot load a kernel's code: %s",
                        attempt == REFUSED ? cushim_library_error() : strerror(errno));
    close(unit->file);
    return false;
}

/* The cache may have dropped the file by now, or lie where no code may run. */
static bool load(const struct late_product *product, struct late_unit *unit)
{
    unit->file = -1;
    return (product->path && take(product->path, unit) == LOADED) || load_from_memory(product, unit);
}

/* Binding */

static const struct symbol *find_symbol(const struct late_module *module, const struct ptx_slice *slice,
                                        const char *name)
{
    FOR_EACH (import, slice->imports)
        if (strcmp(import.name, name) == 0)
            return import.symbol;
    return cushim_ptx_find(&module->ptx, name);
}

static bool bind(const struct late_module *module, const struct ptx_slice *slice, const struct cushim_unit *table)
{
    if (table->abi_version != CUSHIM_ABI_VERSION) {
        cushim_report_error(NULL, "the program holds another version of cushim than %s; link it again",
                            cushim_late_tool_folder());
        return false;
    }
    for (struct cushim_link *link = table->links; link < table->links + table->link_count; link++) {
        const struct symbol *symbol = link->is_runtimes ? NULL : find_symbol(module, slice, link->name);
        if (symbol) {
            link->address = cushim_late_address(module, symbol);
        } else if (!link->is_runtimes || !(link->address = cushim_late_find_function(link->name))) {
            cushim_report_error(NULL, "device code uses %s, which the program lacks", link->name);
            return false;
        }
    }
    return true;
}

static bool give_up(const struct late_kernel *kernel)
{
    char name[NAME_BYTES];
    cushim_report_error(NULL, "cannot lower kernel %s, so its launches fail",
                        cushim_report_name(kernel->symbol->name, name, sizeof name));
    return false;
}

bool cushim_late_make_object(const struct late_kernel *kernel, struct late_mode mode, const char *tool_folder,
                             struct late_object *object)
{
    if (cushim_late_slice(kernel, &object->slice) && lower(kernel, mode, tool_folder, object))
        return true;
    cushim_ptx_free_slice(&object->slice);
    return give_up(kernel);
}

void cushim_late_free_object(struct late_object *object)
{
    cushim_late_free_product(&object->product);
    cushim_ptx_free_slice(&object->slice);
}

bool cushim_late_open_unit(const struct late_kernel *kernel, const struct late_object *object, struct late_unit *unit)
{
    if (!load(&object->product, unit))
        return give_up(kernel);
    if (bind(kernel->module, &object->slice, unit->table))
        return true;
    cushim_late_close_unit(unit);
    return give_up(kernel);
}

void cushim_late_close_unit(const struct late_unit *unit)
{
    cushim_library_unload(unit->library);
    if (unit->file >= 0)
        close(unit->file);
}

struct cushim_kernel cushim_late_with_code(const struct cushim_kernel *listed, const struct late_unit *unit)
{
    struct cushim_kernel kernel = *listed;
    kernel.run_thread = unit->table->run_thread;
    kernel.find_block_entry = unit->table->find_block_entry;
    kernel.dynamic_shared_offset = unit->table->dynamic_shared_offset;
    kernel.local_bytes = unit->table->local_bytes;
    kernel.flags = unit->table->flags;
    kernel.late = NULL;
    return kernel;
}
