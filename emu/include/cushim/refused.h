/* refused.h: declares names that cushim lacks, so that a use fails at the user's own line and says why. */
#ifndef CUSHIM_REFUSED_H
#define CUSHIM_REFUSED_H

#define CUSHIM_LACKS_MESSAGE(name) "cushim lacks " #name "; its docs/coverage.md lists what it has"

/* Only a call that is compiled fails, so that an inline function or a template may name what nothing ever runs. */
#define CUSHIM_REFUSE_CALLS(message) __attribute__((error(message)))

/* GCC before 12 can object only to a call that it compiles, and not to a type. */
#if __has_attribute(__unavailable__)
#define CUSHIM_LACKS(name) __attribute__((unavailable(CUSHIM_LACKS_MESSAGE(name))))
#define CUSHIM_REFUSE_TYPE(name) typedef struct cushim_refused_type *name CUSHIM_LACKS(name);
#else
#define CUSHIM_LACKS(name) CUSHIM_REFUSE_CALLS(CUSHIM_LACKS_MESSAGE(name))
#define CUSHIM_REFUSE_TYPE(name)
#endif

/* Any arguments match, so that the refusal is the only message. C has no such prototype, and there it comes first. */
#ifdef __cplusplus
#define CUSHIM_REFUSE_FUNCTION(result, name) result name(...) CUSHIM_REFUSE_CALLS(CUSHIM_LACKS_MESSAGE(name));
#else
#define CUSHIM_REFUSE_FUNCTION(result, name)                                                                           \
    result name(const volatile void *, ...) CUSHIM_REFUSE_CALLS(CUSHIM_LACKS_MESSAGE(name));
#endif

#endif
