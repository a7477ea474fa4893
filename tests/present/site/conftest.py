import pytest

from cpbench.present.site.write import write_site
from sites import read


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def page(folder):
    """Builds a site, and reads its one page that matches `name`."""

    def build(*results, name="index.html", **options):
        write_site(iter(results), folder, **options)
        (file,) = folder.glob(name)
        return read(file)

    return build
