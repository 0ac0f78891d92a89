"""The half of a worker that is written in Python. The other half is core/worker/python.c.

Each module uses only those above it here:

    abi       the C structs and functions, for ctypes
    errors    exceptions, as text for the report
    threads   the thread counts of BLAS and other libraries
    source    loading the user's file
    layout    the arrays of a point, found by calling the reference
    arrays    NumPy's, CuPy's and PyTorch's views of the harness's buffers
    calls     the calls of one function at one point
    plugin    the workload as a plugin's descriptor and hooks
    hooks     the entry point
"""
