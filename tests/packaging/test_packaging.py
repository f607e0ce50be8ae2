import configparser
from pathlib import Path

ROOT = Path(__file__).parents[2]


def setup_cfg():
    parser = configparser.ConfigParser()
    parser.read(ROOT / "setup.cfg", encoding="utf-8")
    return parser


def test_every_package_goes_into_the_wheel():
    packages = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "adorner").rglob("*.py")}
    assert set(setup_cfg()["options"]["packages"].split()) == packages | {"adorner.lexicons", "adorner.models"}


def test_every_data_file_goes_into_the_wheel():
    shipped = {
        path
        for package, patterns in setup_cfg()["options.package_data"].items()
        for pattern in patterns.split(",")
        for path in ROOT.joinpath(*package.split(".")).glob(pattern.strip())
    }
    files = {path for path in (ROOT / "adorner").rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts}
    assert {path for path in files if path.suffix != ".py"} <= shipped
