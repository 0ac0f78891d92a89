#ifndef SORT_VQSORT_H
#define SORT_VQSORT_H

#include "../sort.h"

BE_EXTERN_C be_hook sort_vqsort_set_up;
BE_EXTERN_C be_hook sort_vqsort;
BE_EXTERN_C const char *sort_vqsort_version(void);

#endif
