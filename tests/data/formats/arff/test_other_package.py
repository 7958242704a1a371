import runpy
import sys
from types import ModuleType

import arff

from wrapfs.data.formats.arff import rows


def test_another_arff_module_stops_only_arff_files(project, cli, monkeypatch):
    (project / "a.csv").write_text("x,p,q\n1,0,1\n2,1,0")
    cli("datasets", "info", "toy.arff")
    ours = [module for name, module in sys.modules.items() if name.startswith("wrapfs.")]
    users = [module for module in ours if vars(module).get("arff") is arff]
    assert rows in users
    other = ModuleType("arff")
    monkeypatch.setitem(sys.modules, "arff", other)
    for module in users:
        runpy.run_path(module.__file__)  # It can still be imported.
        monkeypatch.setattr(module, "arff", other)

    (line,) = cli("datasets", "info", "toy.arff", status=2).stderr.splitlines()
    assert "pip uninstall arff" in line
    assert cli("datasets", "info", "a.csv", "--labels", "p,q").stdout.startswith("a: multi-label")
