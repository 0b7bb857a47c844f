/* limit.h: the device limits that only the API remembers. */
#ifndef CUSHIM_API_LIMIT_H
#define CUSHIM_API_LIMIT_H

void cushim_api_limits_reset(int device);

#endif
