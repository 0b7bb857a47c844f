/* prebuilt.h: the image that the clang front end writes for the driver API. It has no PTX to give, so it lowers the
 * kernels at once, and wraps the shared library in a module of PTX that holds nothing else:
 *
 *     .version 9.0  .target sm_90  .address_size 64
 *     .pragma "cushim options: --prebuilt=7f454c46...";
 *
 * So it goes wherever PTX does: into a string, a file or a program's array, and through cuLinkAddData. */
#ifndef CUSHIM_ABI_PREBUILT_H
#define CUSHIM_ABI_PREBUILT_H

/* The library's bytes follow, as pairs of hexadecimal digits in lower case. */
#define CUSHIM_PREBUILT_OPTION "--prebuilt="
/* The library's pointer to its struct cushim_module, which it also loads and unloads as any other does. */
#define CUSHIM_PREBUILT_SYMBOL "cushim_prebuilt_module"

#endif
