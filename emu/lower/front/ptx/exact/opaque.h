/* opaque.h: the approximate instructions, while they are optimised as single operations. */
#ifndef CUSHIM_LOWER_EXACT_OPAQUE_H
#define CUSHIM_LOWER_EXACT_OPAQUE_H

/* Starts the name of each, until approximations.c inlines its model. */
#define OPAQUE "cushim.opaque."

#endif
