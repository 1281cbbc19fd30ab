"""Adds the prelude's trees to a build, so that no check has to parse it."""

import subprocess
import sys

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithLoweredPrelude(build_py):
    def run(self):
        super().run()
        if not self.editable_mode:
            command = [sys.executable, "-B", "-m", "shapecheck.project.lowered_prelude"]
            if subprocess.run(command, cwd=self.build_lib, check=False).returncode:
                self.warn("the prelude could not be lowered, so checks will start more slowly")


setup(cmdclass={"build_py": BuildWithLoweredPrelude})
