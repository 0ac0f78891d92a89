#pragma once

#include <breakeven/plugin.h>

enum { TERMS = 32 };

/* In opencl.c. */
const char *opencl_device(void);
be_hook opencl_setup, opencl_run, opencl_teardown;
