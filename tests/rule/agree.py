"""agree.py FOLDER COMPILER: fails unless rule.h, rule.py and rule.json choose alike."""

import itertools
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"]


def walk(node: dict[str, Any], size: float, params: dict[str, Any]) -> dict[str, Any]:
    while "if" in node:
        test = node["if"]
        if "is" in test:
            holds = params[test["param"]] == test["is"]
        else:
            product = float(size) ** test["size_power"]
            for name, power in test["param_powers"].items():
                product = product * params[name] ** power if power > 0 else product / params[name]
            holds = product < test["below"]
        node = node["then" if holds else "else"]
    return node


def tried(dimension: dict[str, Any], count: int) -> list[Any]:
    if "values" in dimension:
        return list(dimension["values"])
    low, high = dimension["from"], dimension["to"]
    shares = [step / count for step in range(count + 1)]
    return [round(low * (high / low) ** s if low > 0 else low + (high - low) * s) for s in shares]


def in_c(value: float | str) -> str:
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03o}" for byte in value.encode()) + '"'
    return repr(float(value))


def main() -> None:
    folder, compiler = Path(sys.argv[1]), sys.argv[2]
    sections = json.loads((folder / "rule.json").read_bytes())["sections"]
    choose = runpy.run_path(str(folder / "rule.py"))["choose"]
    header = (folder / "rule.h").read_text(encoding="utf-8")
    functions = re.findall(r"^static inline rule_choice (\w+)", header, re.MULTILINE)
    calls, expected = [], []
    for section, function in zip(sections, functions, strict=True):
        axes = [tried(section["sizes"], 12), *(tried(d, 2) for d in section["swept"].values())]
        for rule, (size, *values) in itertools.product(section["rules"], itertools.product(*axes)):
            params = dict(zip(section["swept"], values, strict=True))
            choice = walk(rule["tree"], size, params)
            timing = rule["timings"][-1]
            spelt = {f"{name}_": value for name, value in params.items()}
            assert choose(section["name"], size, timing, **spelt) == choice, (size, params)
            arguments = ", ".join(in_c(value) for value in [size, *values])
            calls.append(f"show({function}(RULE_{timing.upper()}, {arguments}));")
            tuning = " ".join(f"{name}={value}" for name, value in choice["tuning"].items())
            expected.append(f"{choice['variant']}|{tuning}")

    source, program = folder / "driver.c", folder / "driver"
    source.write_text(
        '#include <stdio.h>\n#include "rule.h"\n'
        'static void show(rule_choice c) { printf("%s|%s\\n", c.variant, c.tuning); }\n'
        "int main(void) {\n" + "\n".join(calls) + "\nreturn 0;\n}\n"
    )
    subprocess.run([compiler, "-xc++", "-std=c++11", *STRICT, "-fsyntax-only", source], check=True)
    subprocess.run([compiler, "-std=c99", *STRICT, source, "-o", program], check=True)
    assert subprocess.check_output([program]).decode().splitlines() == expected
    assert len(set(expected)) > 1, "a rule with one choice shows nothing"


if __name__ == "__main__":
    main()
