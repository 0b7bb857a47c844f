/* site.h: the asm statement at hand, and the way out when it cannot be translated. */
#ifndef CUSHIM_LOWER_PTX_SITE_H
#define CUSHIM_LOWER_PTX_SITE_H

#include <llvm-c/Core.h>
#include <setjmp.h>

struct asm_site {
    LLVMValueRef call;
    jmp_buf escape;
};

/* Reports an error at the user's line, and jumps to `escape`. */
_Noreturn void reject(struct asm_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
