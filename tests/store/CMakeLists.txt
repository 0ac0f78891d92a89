breakeven_add_test(store_lines SOURCES lines.c LIBRARIES be_store be_test_support)
