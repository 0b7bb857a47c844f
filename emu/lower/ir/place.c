/* place.c: the struct cushim_place of an instruction.
 *
 * A large kernel names the same few files and callers thousands of times. Each constant is named after its contents, so
 * the module's own table of symbols finds it again. */
#include "emu/lower/ir/place.h"

#include "emu/lower/ir/diagnostic.h"

/* One that a unit has from its file is named by other rules. */
static LLVMValueRef find_own(const struct ir *ir, const char *name)
{
    LLVMValueRef global = LLVMGetNamedGlobal(ir->module, name);
    return global && has_local_linkage(global) ? global : NULL;
}

LLVMValueRef shared_string(const struct ir *ir, const char *text)
{
    if (!text)
        return LLVMConstNull(ir->pointer);
    SCOPED char *name = format_string(STRING_NAME ".%s", text);
    LLVMValueRef global = find_own(ir, name);
    if (!global)
        rename_value(global = constant_string(ir, text), name);
    return global;
}

static LLVMValueRef place_of_frame(const struct ir *ir, struct frame frame)
{
    LLVMValueRef caller =
        frame.caller ? place_of_frame(ir, frame_at(ir->context, frame.caller)) : LLVMConstNull(ir->pointer);
    SCOPED char *name =
        format_string("cushim.place.%s:%u:%s<%s", frame.path, frame.line, frame.function, name_of(caller));
    if (find_own(ir, name))
        return find_own(ir, name);
    LLVMValueRef members[] = {shared_string(ir, frame.file), shared_string(ir, frame.path),
                              shared_string(ir, frame.function), caller, line_constant(ir, frame.line)};
    return define_constant(ir, name, LLVMConstStructInContext(ir->context, members, COUNT_OF(members), false),
                           LLVMPrivateLinkage);
}

LLVMValueRef place_constant(const struct ir *ir, LLVMValueRef where)
{
    return place_of_frame(ir, frame_of(where));
}
