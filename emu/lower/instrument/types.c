/* types.c: what the source declared memory to hold, as far as the IR still shows it. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/primitives.h"

/* A struct with more fields than this goes untyped. */
enum { MOST_FIELDS = 64 };

static enum cushim_type scalar_type(const struct ir *ir, LLVMTypeRef type)
{
    const LLVMTypeRef scalars[CUSHIM_TYPE_COUNT] = {
        [CUSHIM_TYPE_I8] = ir->i8,
        [CUSHIM_TYPE_I16] = ir->i16,
        [CUSHIM_TYPE_I32] = ir->i32,
        [CUSHIM_TYPE_I64] = ir->i64,
        [CUSHIM_TYPE_F16] = LLVMHalfTypeInContext(ir->context),
        [CUSHIM_TYPE_BF16] = LLVMBFloatTypeInContext(ir->context),
        [CUSHIM_TYPE_F32] = ir->f32,
        [CUSHIM_TYPE_F64] = ir->f64,
    };
    for (enum cushim_type each = 0; each < CUSHIM_TYPE_COUNT; each++)
        if (scalars[each] == type)
            return each;
    const char *name = has_kind(type, LLVMStructTypeKind) ? LLVMGetStructName(type) : NULL;
    if (name && starts_with(name, "struct.__half"))
        return CUSHIM_TYPE_F16;
    if (name && starts_with(name, "struct.__nv_bfloat16"))
        return CUSHIM_TYPE_BF16;
    return has_kind(type, LLVMPointerTypeKind) ? CUSHIM_TYPE_POINTER : CUSHIM_TYPE_UNKNOWN;
}

static void add_field(field_list *fields, struct cushim_field field)
{
    struct cushim_field *last = fields->count ? &fields->items[fields->count - 1] : NULL;
    if (last && last->type == field.type)
        last->bytes += field.bytes;
    else if (field.bytes)
        APPEND(fields, field);
}

static void add_fields(const struct ir *ir, LLVMTypeRef type, uint64_t offset, field_list *fields)
{
    uint64_t at = offset, end = offset + size_of(ir, type);
    const char *name = has_kind(type, LLVMStructTypeKind) ? LLVMGetStructName(type) : NULL;
    if (scalar_type(ir, type) || (name && starts_with(name, "union."))) {
        add_field(fields, (struct cushim_field){offset, end - offset, scalar_type(ir, type)});
    } else if (has_kind(type, LLVMStructTypeKind)) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
            uint64_t start = offset + LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), type, i);
            add_field(fields, (struct cushim_field){at, start - at, CUSHIM_TYPE_PADDING});
            add_fields(ir, LLVMStructGetTypeAtIndex(type, i), start, fields);
            at = start + size_of(ir, LLVMStructGetTypeAtIndex(type, i));
        }
        add_field(fields, (struct cushim_field){at, end - at, CUSHIM_TYPE_PADDING});
    } else if ((has_kind(type, LLVMArrayTypeKind) || has_kind(type, LLVMVectorTypeKind)) && end > offset) {
        for (; at < end && fields->count <= MOST_FIELDS; at += size_of(ir, LLVMGetElementType(type)))
            add_fields(ir, LLVMGetElementType(type), at, fields);
    } else {
        add_field(fields, (struct cushim_field){offset, end - offset, CUSHIM_TYPE_UNKNOWN});
    }
}

/* What the source declared a pointer to point to, where the IR still shows it; else null. */
static LLVMTypeRef pointee_of(LLVMValueRef pointer)
{
    if (opcode_of(pointer) == LLVMAddrSpaceCast ||
        (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast))
        return pointee_of(operand(pointer, 0));
    if (LLVMIsAAllocaInst(pointer))
        return LLVMGetAllocatedType(pointer);
    if (LLVMIsAGlobalVariable(pointer))
        return LLVMGlobalGetValueType(pointer);
    if (opcode_of(pointer) != LLVMGetElementPtr)
        return NULL;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(pointer); i++)
        type = has_kind(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, constant_argument(pointer, i))
                                                  : LLVMGetElementType(type);
    return type;
}

field_list fields_of_type(const struct ir *ir, LLVMTypeRef type)
{
    field_list fields = {0};
    add_fields(ir, type, 0, &fields);
    return fields;
}

/* Either side of a copy may show the type of both. */
static LLVMTypeRef bulk_type(const struct ir *ir, const struct memory_access *access)
{
    unsigned sides = access->flags & CUSHIM_SITE_FILLS ? 1 : 2;
    for (unsigned side = 0; side < sides && LLVMIsAConstantInt(access->length); side++) {
        LLVMTypeRef pointee = pointee_of(operand(access->instruction, side));
        if (pointee && size_of(ir, pointee) == LLVMConstIntGetZExtValue(access->length))
            return pointee;
    }
    return NULL;
}

field_list fields_of_access(const struct ir *ir, const struct memory_access *access)
{
    LLVMTypeRef type = access->length ? bulk_type(ir, access) : access->type;
    field_list fields = type ? fields_of_type(ir, type) : (field_list){0};
    if (fields.count > MOST_FIELDS)
        CLEAR(&fields);
    return fields;
}
