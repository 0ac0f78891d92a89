/* The header serves C++ too. */
#include "1.0/extension.c" /* NOLINT(bugprone-suspicious-include) */
