/* Preloaded, it makes OpenBLAS name an old core. The code that OpenBLAS runs stays the same. */
__attribute__((visibility("default"))) const char *openblas_get_corename(void);

const char *openblas_get_corename(void)
{
    return "Prescott";
}
