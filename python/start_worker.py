"""What harness starts, in the user's interpreter, to measure a workload in Python.

Python looks for modules in this folder first. So the workload imports the copy of `breakeven` that
belongs to this harness, whether or not another is installed.
"""

import os

from breakeven._worker.hooks import serve

serve(os.path.join(os.path.dirname(os.path.dirname(__file__)), "python.so"))
