"""The engine's limits hold on Pyodide, which has no signals or threads to stop a runaway with."""

import json
import subprocess

from tests.conftest import ROOT
from tests.fhir.fhirpath.test_limits import EXPLOSIONS

LAUNCHER = """
const [modules, root, program] = process.argv.slice(1);
require(modules + "/pyodide").loadPyodide().then((python) => {
  python.mountNodeFS("/project", root);
  console.log(python.runPython(program));
});
"""
PROGRAM = r"""
import json, sys
sys.dont_write_bytecode = True
sys.path += ["/project", "/project/tools"]
from fhir_proposals.fhir.fhirpath import FhirPathLimitError, compile_path
from tests.fhir.fhirpath.support import PATIENT

def outcome(text):
    try:
        return [compile_path(text).truth(PATIENT) for _ in range(150)][-1]
    except FhirPathLimitError:
        return "refused"

json.dumps([outcome(text) for text in EXPRESSIONS])
"""


def test_on_pyodide_explosions_are_refused_and_sound_expressions_run(node_modules):
    sound = ["name.all(given.exists())", "'abab'.matches('^(ab)+$')"]
    # A browser has no timeout for a regular expression.
    explosions = [text for name, text in EXPLOSIONS.items() if name != "back-reference"]
    expressions = [*sound, *(f"({text}).exists()" for text in explosions)]
    program = PROGRAM.replace("EXPRESSIONS", repr(expressions))
    command = ["node", "-e", LAUNCHER, node_modules, ROOT, program]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout
    assert json.loads(output) == [True, True, *["refused"] * len(explosions)]
