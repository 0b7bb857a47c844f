/* managed.h: the advice that programs have given about managed memory. */
#ifndef CUSHIM_API_MANAGED_H
#define CUSHIM_API_MANAGED_H

/* Forgets what was said of the allocation that starts here. */
void cushim_api_advice_forget(const void *start);
void cushim_api_advice_reset(int device);

#endif
