"""Has CMake build the native module. `scripts/packages build python` installs what that needs."""

import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        folder = Path(self.build_temp).parent
        options = ["-GNinja", "-DMISSTEP_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"]
        subprocess.run(["cmake", "--fresh", "-S", ".", "-B", folder, *options], check=True)
        subprocess.run(["cmake", "--build", folder, "--target", "_core"], check=True)
        target = Path(self.get_ext_fullpath(extension.name))
        self.mkpath(str(target.parent))
        self.copy_file(str(folder / "python" / "misstep" / target.name), str(target))


setup(ext_modules=[Extension("misstep._core", [])], cmdclass={"build_ext": BuildWithCMake})
